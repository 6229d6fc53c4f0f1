"""A Gymnasium environment that plays on the service's engine, with no server.

    env = gymnasium.make("minesweeper.gym:Minesweeper-v0", preset="beginner")

Importing this module registers the environment. docs/agents.md describes it.
"""

# ruff: noqa: E402

import operator
from typing import Any, SupportsIndex, TypeAlias

from minesweeper._import_path import require_our_service

# The check comes first, because the imports below would run a user's own `service.py`.
require_our_service()

from service.engine.layout import Layout
from service.engine.log import Action, Move
from service.engine.mine_placement import seed_key
from service.engine.moves import MinePlacer, play
from service.engine.options import MAX_SEED, FirstClick, GameOptions
from service.engine.state import GameState, new_game
from service.engine.status import OVER, Status
from service.engine.view import EXPLODED, HIDDEN, NUMBERS, View
from service.engine.visibility import solver_view
from service.errors import Code, Refusal
from service.features.games.creation_schemas import NewGame
from service.formats.board_text import board_text
from service.generator.no_guess import lay_no_guess
from service.solver.analysis import analyse
from service.web.validation import InvalidRequest, validate_body

try:
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        "The Gymnasium environment needs the gym extra: pip install '.[gym]' in the project's "
        "folder, or uv run --extra gym.",
        name=missing.name,
    ) from missing

__all__ = ["MinesweeperEnv"]

_Observation: TypeAlias = NDArray[np.int8]
_Info: TypeAlias = dict[str, Any]

# These tables turn a board's symbols into the bytes of an int8 array, in which 0xFF is -1. The mine
# that lost a game counts as hidden, so that an observation needs no value for a mine.
_SYMBOLS = (NUMBERS + HIDDEN + EXPLODED).encode()
_TO_OBSERVATION = bytes.maketrans(_SYMBOLS, bytes([*range(9), 0xFF, 0xFF]))
_TO_MASK = bytes.maketrans(_SYMBOLS, bytes([0] * 9 + [1, 1]))

_REWARDS = {Status.WON: 1.0, Status.LOST: -1.0}


class MinesweeperEnv(gymnasium.Env[_Observation, SupportsIndex]):
    """One episode is one game of Minesweeper.

    An observation is the board, with -1 for a hidden cell. The action `row * cols + col` reveals
    that cell. The reward is 1 for a win, -1 for a loss and otherwise 0.

    The options that choose the board are those of `POST /v1/games`, and a `ValueError` says what is
    wrong with them. With `odds=True`, `info["probabilities"]` has each cell's chance of a mine.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        *,
        preset: str | None = None,
        rows: SupportsIndex | None = None,
        cols: SupportsIndex | None = None,
        mines: SupportsIndex | None = None,
        first_click: str | None = None,
        no_guess: bool | None = None,
        odds: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self._options = _game_options(
            preset=preset,
            rows=rows,
            cols=cols,
            mines=mines,
            first_click=first_click,
            no_guess=no_guess,
        )
        if odds not in (True, False):
            raise ValueError("odds: Give True or False.")
        if render_mode not in (None, "ansi"):
            raise ValueError("render_mode: Give 'ansi' or None.")
        grid = self._options.grid
        self.observation_space = gymnasium.spaces.Box(-1, 8, (grid.rows, grid.cols), np.int8)
        self.action_space = gymnasium.spaces.Discrete(grid.area)
        self.render_mode = render_mode
        self._odds = odds
        self._game: GameState | None = None
        # These are the bytes from which the current game's mines are placed.
        self._key = b""
        self._steps_left = 0

    def reset(
        self, *, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, _Info]:
        """Starts a game. With a `seed`, it is the game that the service makes from that seed."""
        if options:
            raise ValueError("`reset` takes no options. Give them to `gymnasium.make`.")
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        # Gymnasium allows larger seeds than the service does. Those seed only the generator.
        key = self._next_key() if seed is None or seed > MAX_SEED else seed_key(seed)
        layout = self._no_guess_layout(key) if self._options.no_guess else None
        game = new_game("", self._options, 0, layout=layout)
        self._key = key
        if self._options.start is not None:
            game = self._reveal(game, *self._options.grid.point(self._options.start))
        self._game, self._steps_left = game, self._options.grid.area
        return self._observe(game)

    def step(self, action: SupportsIndex) -> tuple[_Observation, float, bool, bool, _Info]:
        game = self._game
        if game is None or not self._steps_left:
            raise gymnasium.error.ResetNeeded("No episode is running. Call `reset` to start one.")
        row, col = self._cell_of(action)
        # The start cell may have won the game already. `reset` cannot end an episode, so the first
        # step reports that win.
        if game.status not in OVER:
            game = self._game = self._reveal(game, row, col)
        terminated = game.status in OVER
        self._steps_left = 0 if terminated else self._steps_left - 1
        truncated = not (terminated or self._steps_left)
        observation, info = self._observe(game)
        return observation, _REWARDS.get(game.status, 0.0), terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns the action mask as booleans. sb3-contrib's `MaskablePPO` calls this method."""
        return _array_of(self._view(), _TO_MASK).astype(np.bool_)

    def render(self) -> str | None:
        return board_text(self._view().board) if self.render_mode == "ansi" else None

    def __getstate__(self) -> dict[str, Any]:
        # The engine's state refuses to be pickled, to keep the mines out of a server's logs. So a
        # copy gets the three values from which the game can be built again.
        game = self._game
        return vars(self) | {"_game": game and (game.layout.mines, game.opened, game.status)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if state["_game"]:
            mines, opened, status = state["_game"]
            game = new_game("", self._options, 0, layout=Layout(self._options.grid, mines))
            self._game = game._replace(opened=opened, status=status)

    def _next_key(self) -> bytes:
        # A random float has 53 bits, as a seed has. Drawing one is faster than `integers`.
        return seed_key(int(self.np_random.random() * (MAX_SEED + 1)))

    def _no_guess_layout(self, key: bytes) -> Layout:
        grid, mines, start = self._options.grid, self._options.mines, self._options.start
        assert start is not None
        while True:
            try:
                return Layout(grid, lay_no_guess(grid, mines, start, key))
            except Refusal as refusal:
                # On a crowded board, the search fails for some keys. An earlier game proves that it
                # can succeed, so we try again and do not end a training run.
                if self._game is None:
                    raise ValueError(str(refusal.detail)) from None
                key = self._next_key()

    def _cell_of(self, action: SupportsIndex) -> tuple[int, int]:
        grid = self._options.grid
        try:
            index = operator.index(action)
        except TypeError:
            index = -1
        if not 0 <= index < grid.area:
            raise ValueError(
                f"An action is an integer from 0 to {grid.area - 1}, which is "
                f"row * {grid.cols} + col. Got {action!r}."
            )
        return divmod(index, grid.cols)

    def _reveal(self, game: GameState, row: int, col: int) -> GameState:
        return play(game, Move(Action.REVEAL, row, col), 0, MinePlacer(lambda: self._key))[0]

    def _view(self) -> View:
        if self._game is None:
            raise gymnasium.error.ResetNeeded("There is no board yet. Call `reset` first.")
        return solver_view(self._game)

    def _observe(self, game: GameState) -> tuple[_Observation, _Info]:
        view = solver_view(game)
        info: _Info = {"action_mask": _array_of(view, _TO_MASK)}
        if self._odds:
            info |= _odds_of(view, self._options.first_click, game.status)
        return _array_of(view, _TO_OBSERVATION).reshape(view.grid.rows, view.grid.cols), info


def _game_options(**given: object) -> GameOptions:
    """Checks the options with the schema of `POST /v1/games`, and fills in its defaults."""
    body = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in given.items()
    }
    try:
        return validate_body(body, NewGame).options()
    except InvalidRequest as invalid:
        faults = (f"{each.pointer[1:]}: {each.detail}" for each in invalid.faults)
        raise ValueError("\n".join(faults)) from None


def _array_of(view: View, table: bytes) -> NDArray[np.int8]:
    """Returns a new flat array, with the value that `table` gives for each cell's symbol."""
    return np.frombuffer(bytearray(view.symbols, "ascii").translate(table, b"\n"), np.int8)


def _odds_of(view: View, first_click: FirstClick, status: Status) -> _Info:
    """Returns the entries that `odds=True` adds to `info`.

    They never hold NaN, which would spread through a network and which `check_env` refuses.
    """
    probabilities = np.zeros((view.grid.rows, view.grid.cols))
    too_complex = False
    # A protected first click is safe on every cell.
    if status is not Status.READY or first_click is FirstClick.UNPROTECTED:
        try:
            probabilities[:] = [[each or 0 for each in row] for row in analyse(view).probabilities]
        except Refusal as refusal:
            if refusal.code is not Code.TOO_COMPLEX:
                raise
            probabilities[:], too_complex = -1, True
    return {"probabilities": probabilities, "too_complex": too_complex}


gymnasium.register("Minesweeper-v0", entry_point=f"{__name__}:MinesweeperEnv")
