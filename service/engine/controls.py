"""The logged actions that name no cell: pause, resume, resign and taking a hint."""

from service.engine.log import Action, Entry
from service.engine.ranking import Unranked
from service.engine.state import Game, Step
from service.engine.status import Status


def pause(game: Game, now: int) -> Step:
    _require_under_way(game)
    game.require_log_room()
    if game.status is Status.PAUSED:
        return game, []
    game, entries = _logged(game, Action.PAUSE, now)
    return game._replace(status=Status.PAUSED).unranked(Unranked.PAUSED), entries


def resume(game: Game, now: int) -> Step:
    _require_under_way(game)
    game.require_log_room()
    if game.status is Status.PLAYING:
        return game, []
    game, entries = _logged(game, Action.RESUME, now)
    return game._replace(status=Status.PLAYING), entries


def resign(game: Game, now: int) -> Step:
    _require_under_way(game)
    game, entries = _logged(game, Action.RESIGN, now)
    return game.ended(Status.RESIGNED), entries


def take_hint(game: Game, now: int) -> Step:
    """Asking again with nothing logged in between is the same hint, and is logged once."""
    game.require_playable()
    game.require_log_room()
    if game.hinted_version == game.version:
        return game, []
    game, entries = _logged(game, Action.HINT, now)
    game = game._replace(hints=game.hints + 1, hinted_version=game.version)
    return game.unranked(Unranked.ASSISTED), entries


def _require_under_way(game: Game) -> None:
    game.require_not_over()
    game.require_started()


def _logged(game: Game, action: Action, now: int) -> Step:
    after = game._replace(
        version=game.version + 1, elapsed_ms=game.clock(now), updated_at=max(now, game.updated_at)
    )
    return after, [Entry(after.version, action, None, after.elapsed_ms, 0)]
