"""Creates, starts, enters and reads challenges. Every method returns visible state only."""

import datetime as dt
from collections.abc import Set
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection

from service.db.database import Database
from service.db.steps import write_in_steps
from service.engine.options import PRESETS, GameOptions, Preset
from service.engine.view import VisibleGame
from service.errors import Code, Refusal
from service.features.challenges import entrants, repository, standings
from service.features.challenges.schemas import (
    DAY_S,
    Challenge,
    Kind,
    Standings,
    challenge_options,
)
from service.features.games.creation import lay_board
from service.features.games.store import GameStore
from service.features.players.auth import Caller, find_player, lock_player, refuse_if_banned
from service.runtime import clock, ids, metrics
from service.runtime.fair_queue import FairQueue
from service.runtime.process_pool import ProcessPool

_DAY_MS = 1000 * DAY_S
_MAX_RACE_WAIT_MS = _DAY_MS
_ENTRIES_PER_BATCH = 32
_EPOCH = dt.date(1970, 1, 1)


class ChallengeService:
    def __init__(
        self, database: Database, store: GameStore, pool: ProcessPool, heavy_writes: FairQueue
    ) -> None:
        self._database = database
        self._store = store
        self._pool = pool
        self._heavy_writes = heavy_writes
        self._entries = database.writer.queue_for(entrants.enter_all, _ENTRIES_PER_BATCH)

    async def create(
        self, kind: Kind, options: GameOptions, duration_ms: int, caller: Caller, client: str
    ) -> Challenge:
        refuse_if_banned(caller.player.banned)
        async with self._pool.turn(client):
            layout = await lay_board(self._pool, options)
        challenge_id = ids.new_id()

        def add(connection: Connection) -> Challenge:
            host = lock_player(connection, caller.token_hash, shared=True)
            now, is_race = clock.now_ms(), kind is Kind.RACE
            repository.add(
                connection,
                options,
                layout,
                id=challenge_id,
                kind=kind.value,
                host_id=host.id,
                duration_ms=duration_ms,
                opens_at=None if is_race else now,
                closes_at=now + (_MAX_RACE_WAIT_MS if is_race else duration_ms),
            )
            return standings.describe(
                connection, repository.get(connection, challenge_id), None, now
            )

        return await self._database.write(add)

    async def get(self, challenge_id: str, token_hash: str | None) -> Challenge:
        return await self._database.read_slowly(
            standings.read_challenge, _checked_id(challenge_id), await self._player_id(token_hash)
        )

    async def daily_id(self, preset: Preset, date: dt.date | None) -> str:
        today = _EPOCH + dt.timedelta(milliseconds=clock.now_ms())
        date = date or today
        find = partial(self._database.read, repository.daily, preset, date)
        if challenge := await find():
            return challenge.id
        if date == today:
            # At midnight a crowd asks at once. As one client it takes turns, and most find the
            # board made when theirs comes.
            async with self._pool.turn(f"daily {preset}"):
                if not await find():
                    await self._add_daily(preset, today)
            if challenge := await find():
                return challenge.id
        raise Refusal(
            Code.CHALLENGE_NOT_FOUND,
            f"There is no daily for {date}. One is made only if somebody asks for it on its own "
            f"day, and in UTC it is {today}.",
        )

    async def start(self, challenge_id: str, countdown_ms: int, caller: Caller) -> Challenge:
        _checked_id(challenge_id)

        def start(connection: Connection) -> Challenge:
            player = lock_player(connection, caller.token_hash, shared=True)
            race = repository.lock(connection, challenge_id)
            if race.kind != Kind.RACE:
                raise Refusal(Code.FORBIDDEN, f"Only a race is started. This is a {race.kind}.")
            if race.host_id != player.id:
                raise Refusal(Code.FORBIDDEN, "Only its host may start a race.")
            now = clock.now_ms()
            if race.opens_at is None:
                if race.is_closed(now):
                    raise entrants.challenge_closed()
                entrants.settle(connection, race._replace(opens_at=now + countdown_ms), now)
                race = repository.get(connection, challenge_id)
            return standings.describe(connection, race, player.id, now)

        return await self._database.write(start)

    async def enter(
        self, challenge_id: str, protect_flags: bool, caller: Caller
    ) -> tuple[VisibleGame, bool]:
        """Also returns whether the game is new."""
        request = entrants.EntryRequest(
            _checked_id(challenge_id), caller.token_hash, protect_flags, ids.new_id()
        )
        game = await self._entries.submit(request)
        is_new = game.id == request.new_game_id
        if is_new:
            metrics.games_created.inc()
        return self._store.show(game), is_new

    async def standings_page(
        self, challenge_id: str, request: standings.StandingsRequest, token_hash: str | None
    ) -> Standings:
        request = request._replace(player_id=await self._player_id(token_hash))
        read = self._database.read_slowly
        return await read(standings.read_page, _checked_id(challenge_id), request)

    async def refresh_standings(self, player_id: str, columns: Set[str], client: str) -> None:
        """After those columns of a player have been set."""
        if columns & {"name", "bot", "public", "banned"}:
            step = partial(entrants.refresh_some, player_id)
            await write_in_steps(self._database, self._heavy_writes, client, step)

    async def _add_daily(self, preset: Preset, date: dt.date) -> None:
        options = challenge_options(PRESETS[preset], no_guess=True, difficulty=None)
        midnight = (date - _EPOCH).days * _DAY_MS
        add = partial(
            repository.add,
            options=options,
            layout=await lay_board(self._pool, options),
            id=ids.new_id(),
            kind=Kind.DAILY.value,
            date=date,
            duration_ms=_DAY_MS,
            opens_at=midnight,
            closes_at=midnight + _DAY_MS,
        )
        with suppress(repository.DailyExists):
            await self._database.write(add)

    async def _player_id(self, token_hash: str | None) -> str | None:
        player = await find_player(self._database, token_hash)
        return player.id if player else None


def _checked_id(challenge_id: str) -> str:
    if not ids.is_id(challenge_id):
        raise repository.challenge_not_found()
    return challenge_id
