"""Provides the events of games to the feed."""

from functools import cache

from sqlalchemy import Connection, select

from service.db.list_parameter import one_of
from service.db.tables import games
from service.engine.state import GameState
from service.engine.status import OVER, Status
from service.features.games.public import SEALED_UNTIL, GameStore, load_games
from service.features.games.schemas import game_reply
from service.features.live.feed import GAME, Feed, Snapshot, Topic
from service.runtime import clock
from service.settings import Settings

_STAMPS = select(*games.c["id", "version", "status"], SEALED_UNTIL).where(one_of(games.c.id, "ids"))
_UNWON = OVER - {Status.WON}


class GameSource:
    poll_limit = 1_000
    batch_load_limit = 40

    def __init__(self, feed: Feed, store: GameStore, settings: Settings) -> None:
        self._feed = feed
        self._store = store
        self._show_mines = settings.show_mines
        feed.add_source(GAME, self)
        store.change_listeners.append(self._publish)

    def stamps(self, connection: Connection, ids: list[str]) -> dict[str, int]:
        found = connection.execute(_STAMPS, {"ids": ids})
        return {game_id: self._stamp(*columns) for game_id, *columns in found}

    def snapshots(self, connection: Connection, ids: list[str]) -> dict[str, Snapshot]:
        return {id_: self._snapshot(game) for id_, game in load_games(connection, ids).items()}

    def _publish(self, game: GameState) -> None:
        if self._feed.is_followed(Topic(GAME, game.id)):
            self._feed.publish(self._snapshot(game))

    def _stamp(self, version: int, status: str, sealed_until: int) -> int:
        """Returns a number that rises whenever the game's event would look different.

        It rises with the version. It also rises when a lost or resigned game starts to show its
        mines because its challenge or tournament has closed, which does not change the version.
        """
        shows_mines = self._show_mines and status in _UNWON and clock.now_ms() >= sealed_until
        return 2 * version + shows_mines

    def _snapshot(self, game: GameState) -> Snapshot:
        # The event is rendered only once, however many streams send it.
        @cache
        def render() -> str:
            return game_reply(self._store.show(game)).model_dump_json()

        stamp = self._stamp(game.version, game.status, game.sealed_until)
        return Snapshot(Topic(GAME, game.id), stamp, render, game.version, game.status in OVER)
