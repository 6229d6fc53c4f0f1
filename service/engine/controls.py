"""Holds the logged actions that have no cell: pausing, resuming, resigning and taking a hint."""

from service.engine.log import Action, Entry
from service.engine.state import GameState, Transition
from service.engine.status import Status, UnrankedReason
from service.errors import Code, Refusal
from service.wording import Message


def pause(game: GameState, now: int) -> Transition:
    game.require_unsealed(now)
    _require_in_progress(game)
    game.require_log_room()
    if game.status is Status.PAUSED:
        return game, []
    game, entries = append_entry(game, Action.PAUSE, now)
    return game._replace(status=Status.PAUSED).unranked(UnrankedReason.PAUSED), entries


def resume(game: GameState, now: int) -> Transition:
    _require_in_progress(game)
    game.require_log_room()
    if game.status is Status.PLAYING:
        return game, []
    game, entries = append_entry(game, Action.RESUME, now)
    return game._replace(status=Status.PLAYING), entries


def resign(game: GameState, now: int) -> Transition:
    if game.contest_id and game.status is Status.READY:
        detail = Message(
            "This game has not started, so it cannot be resigned. To give up, delete it."
        )
        raise Refusal(Code.GAME_NOT_STARTED, detail)
    _require_in_progress(game)
    game, entries = append_entry(game, Action.RESIGN, now)
    return game.ended(Status.RESIGNED), entries


def take_hint(game: GameState, now: int) -> Transition:
    """Counts and logs a hint, and unranks the game.

    If the last log entry is already a hint, the player is asking for the same hint again, and the
    game does not change.
    """
    game.require_unsealed(now)
    game.require_playable()
    game.require_log_room()
    if game.hinted_version == game.version:
        return game, []
    game, entries = append_entry(game, Action.HINT, now)
    game = game._replace(hints=game.hints + 1, hinted_version=game.version)
    return game.unranked(UnrankedReason.ASSISTED), entries


def _require_in_progress(game: GameState) -> None:
    game.require_not_over()
    game.require_started()


def append_entry(game: GameState, action: Action, now: int) -> Transition:
    after = game._replace(
        version=game.version + 1,
        elapsed_ms=game.elapsed_at(now),
        updated_at=max(now, game.updated_at),
    )
    return after, [Entry(after.version, action, None, after.elapsed_ms, 0)]
