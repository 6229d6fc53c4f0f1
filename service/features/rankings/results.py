"""Records the results of games, adds wins to the leaderboards, and removes voided wins."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, insert, select, update

from service.db.tables import abandoned, bests, results
from service.db.upsert import upsert
from service.engine.options import GameKind
from service.engine.state import GameState
from service.engine.status import Status
from service.errors import Code, Refusal
from service.features.games.public import mark_voided
from service.features.players import repository as players
from service.features.players.repository import League, PlayerRow
from service.features.rankings.bests import add_wins, replace_voided
from service.wording import Message

_RECORD_ID = re.compile(r"([0-9]{1,18})-[0-9a-f]+")
_ADD_RESULTS = insert(results).returning(results.c.key, results.c.ranked_ms)


def record_results(connection: Connection, games: Sequence[GameState]) -> None:
    counted = [(game, category) for game in games if (category := _counted_category(game))]
    # Lock the owners. Otherwise a ban or a rename on another node could update a player's existing
    # wins and miss the one that is being added here.
    owners = players.lock(connection, {category["player_id"] for _, category in counted})
    if new := [
        category | _result(game, owners[category["player_id"]]) for game, category in counted
    ]:
        added = connection.execute(_ADD_RESULTS, new).all()
        if wins := [row.key for row in added if row.ranked_ms is not None]:
            add_wins(connection, wins)


def record_deletions(connection: Connection, games: Sequence[GameState]) -> None:
    """Counts deleted unfinished games as abandoned.

    Otherwise a player could improve their statistics by deleting games that are going badly.
    """
    unfinished = [game for game in games if game.status in (Status.PLAYING, Status.PAUSED)]
    if categories := [category for game in unfinished if (category := _counted_category(game))]:
        players.lock(connection, {category["player_id"] for category in categories})
        counting = upsert(connection, abandoned).on_conflict_do_update(
            index_elements=abandoned.primary_key, set_={"games": abandoned.c.games + 1}
        )
        connection.execute(counting, [category | {"games": 1} for category in categories])


def update_league(connection: Connection, before: PlayerRow, after: PlayerRow) -> None:
    if league_of(before) != league_of(after):
        league = {"league": league_of(after)}
        wins = (results.c.player_id == after.id) & results.c.ranked_ms.is_not(None)
        connection.execute(update(results).where(wins), league)
        connection.execute(update(bests).where(bests.c.player_id == after.id), league)


def record_id(result_key: int, game_id: str) -> str:
    """Returns the id by which a moderator refers to a win.

    The id starts with the result's key, which finds the row. SQLite may reuse the key of a deleted
    row, so the id also has a hash of the game's id, which is never reused.
    """
    return f"{result_key}-{hashlib.sha256(game_id.encode()).hexdigest()[:16]}"


def void_record(wanted_id: str, connection: Connection) -> tuple[str, str]:
    """Makes a win unranked, and puts the player's next best win on each leaderboard instead.

    Returns the id of the player and the id of the game.
    """
    not_found = Refusal(Code.NOT_FOUND, Message("No ranked win has this record id."))
    if (match := _RECORD_ID.fullmatch(wanted_id)) is None:
        raise not_found
    is_the_win = (results.c.key == int(match[1])) & results.c.ranked_ms.is_not(None)
    win = connection.execute(select(results).where(is_the_win)).first()
    if win is None or record_id(win.key, win.game_id) != wanted_id:
        raise not_found
    mark_voided(connection, win.game_id)
    # This lock makes the player's new wins wait, so that no better win can be added while we look
    # for their next best.
    players.lock(connection, [win.player_id])
    if not connection.execute(update(results).where(is_the_win), {"ranked_ms": None}).rowcount:
        raise not_found
    replace_voided(connection, win)
    return win.player_id, win.game_id


def _counted_category(game: GameState) -> dict[str, Any] | None:
    """Returns the game's owner and category as column values.

    Returns None if the game does not count in statistics.
    """
    options = game.options
    if game.owner is None or game.kind is not GameKind.CLASSIC:
        return None
    return {
        "player_id": game.owner.id,
        "preset": str(options.preset),
        "no_guess": options.no_guess,
        "first_click": options.first_click.value,
    }


def league_of(player: PlayerRow) -> int:
    return League.of(player, lists_guests=False).value


def _result(game: GameState, owner: PlayerRow) -> dict[str, object]:
    assert game.score is not None
    won = game.status is Status.WON
    return {
        "game_id": game.id,
        "won": won,
        "ranked_ms": game.elapsed_ms if won and game.unranked_reason is None else None,
        "bbbv": game.score.value.bbbv,
        "clicks": game.clicks if won else None,
        "no_flags": not game.has_flagged if won else None,
        "finished_at": game.finished_at,
        "league": league_of(owner),
    }
