"""Games and log entries as table rows, and back. This is the stored format."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from service.engine.grid import CellSet, grid_of
from service.engine.layout import Layout
from service.engine.log import Action, Entry
from service.engine.options import FirstClick, Rules
from service.engine.ranking import Unranked
from service.engine.state import Game, Owner
from service.engine.status import Status
from service.engine.view import Score

Values: TypeAlias = dict[str, Any]


def pack(cells: CellSet) -> bytes:
    """Two bytes for the lowest cell, then the bits from there on; both little-endian.

    One cell of a large board takes three bytes, and no cell takes none.
    """
    if not cells:
        return b""
    lowest = (cells & -cells).bit_length() - 1
    packed = cells >> lowest << 16 | lowest
    return packed.to_bytes((packed.bit_length() + 7) // 8, "little")


def unpack(stored: bytes) -> CellSet:
    packed = int.from_bytes(stored, "little")
    return packed >> 16 << (packed & 0xFFFF)


def fixed_values(game: Game) -> Values:
    """The columns that never change."""
    rules = game.rules
    return {
        "id": game.id,
        "player_id": game.owner.id if game.owner else None,
        "bot": game.owner is not None and game.owner.bot,
        "height": rules.grid.rows,
        "width": rules.grid.cols,
        "mines": rules.mines,
        "first_click": rules.first_click.value,
        "protect_flags": rules.protect_flags,
        "start": rules.start,
        "seed": game.seed,
        "chosen_board": game.chosen_board,
        "created_at": game.created_at,
    }


def changing_values(game: Game) -> Values:
    bbbv, solved_bbbv, openings = game.score or (None, None, None)
    return {
        "layout": pack(game.layout.mines),
        "unranked_reason": game.unranked_reason and str(game.unranked_reason),
        "updated_at": game.updated_at,
        "elapsed_ms": game.elapsed_ms,
        "status": str(game.status),
        "version": game.version,
        "opened": pack(game.opened),
        "flags": pack(game.flags),
        "questions": pack(game.questions),
        "clicks": game.clicks,
        "hints": game.hints,
        "hinted_version": game.hinted_version,
        "started_at": game.started_at,
        "bbbv": bbbv,
        "solved_bbbv": solved_bbbv,
        "openings": openings,
    }


def game_from(row: Sequence[Any]) -> Game:
    """From all the columns of `games`, in order: reading them by name costs several times more."""
    (
        _key, game_id, player_id, bot, height, width, mines, first_click, protect_flags, start,
        seed, chosen_board, created_at, layout, unranked_reason, updated_at, elapsed_ms, status,
        version, opened, flags, questions, clicks, hints, hinted_version, started_at,
        bbbv, solved_bbbv, openings,
    ) = row  # fmt: skip
    grid = grid_of(height, width)
    return Game(
        id=game_id,
        rules=Rules(grid, mines, FirstClick(first_click), bool(protect_flags), start),
        owner=None if player_id is None else Owner(player_id, bool(bot)),
        seed=seed,
        chosen_board=chosen_board,
        created_at=created_at,
        layout=Layout(grid, unpack(layout)),
        unranked_reason=None if unranked_reason is None else Unranked(unranked_reason),
        updated_at=updated_at,
        elapsed_ms=elapsed_ms,
        status=Status(status),
        version=version,
        opened=unpack(opened),
        flags=unpack(flags),
        questions=unpack(questions),
        clicks=clicks,
        hints=hints,
        hinted_version=hinted_version,
        started_at=started_at,
        score=None if bbbv is None else Score(bbbv, solved_bbbv, openings),
    )


def entry_values(game_key: int, entry: Entry) -> Values:
    return {
        "game_key": game_key,
        "version": entry.version,
        "action": str(entry.action),
        "cell": entry.cell,
        "elapsed_ms": entry.elapsed_ms,
        "opened": pack(entry.opened),
    }


def entry_from(row: Sequence[Any]) -> Entry:
    _game_key, version, action, cell, elapsed_ms, opened = row
    return Entry(version, Action(action), cell, elapsed_ms, unpack(opened))
