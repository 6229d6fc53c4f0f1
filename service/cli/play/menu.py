"""Asks which game to play."""

from service.cli.play import terminal
from service.cli.play.commands import QUIT_WORDS, BadLine, tokens
from service.engine.options import MAX_SIDE, Difficulty, FirstClick, Preset, max_mines
from service.features.games.creation_schemas import NewGame
from service.features.games.schemas import Game

# Two lines, so that a finished board stays on the screen above them.
_SIZES = """\
1) Beginner 9x9   2) Intermediate 16x16   3) Expert 16x30
4) Custom size    """
_MAIN_MENU = f"\n{_SIZES}5) No-guess game        0) Quit"
_MENU_AFTER_LOSS = f"\n{_SIZES}5) No-guess game        6) Take back the last loss   0) Quit"
# Not a question of its own, since scripts answer with a size and go on to their moves.
_NO_GUESS_MENU = f"""
Logic alone clears a no-guess board. Which size?
{_SIZES}0) Back
Or first set a difficulty:
5) Easy     one number at a time is enough
6) Medium   you must compare two numbers
7) Hard     you must reason over several numbers"""

_PRESETS = {1: Preset.BEGINNER, 2: Preset.INTERMEDIATE, 3: Preset.EXPERT}
_DIFFICULTIES = {5: Difficulty.EASY, 6: Difficulty.MEDIUM, 7: Difficulty.HARD}
_LEAVE, _CUSTOM, _NO_GUESS, _TAKE_BACK = 0, 4, 5, 6


def choose_game(loss: Game | None) -> NewGame | None:
    """`loss` is a game whose last move may be taken back. Gives None when the player quits."""
    menu, last = (_MENU_AFTER_LOSS, _TAKE_BACK) if loss else (_MAIN_MENU, _NO_GUESS)
    while (entry := _choose(menu, last)) != _LEAVE:
        if loss and entry == _TAKE_BACK:
            return NewGame(from_game=loss.id, at_version=loss.version - 1)
        if order := _choose_no_guess() if entry == _NO_GUESS else _of_size(entry, no_guess=False):
            return order
    return None


def _choose_no_guess() -> NewGame | None:
    entry = _choose(_NO_GUESS_MENU, last=max(_DIFFICULTIES))
    if difficulty := _DIFFICULTIES.get(entry):
        entry = _choose(f"\nWhich size of {difficulty} board?\n{_SIZES}0) Back", last=_CUSTOM)
    order = _of_size(entry, no_guess=True)
    return order and order.model_copy(update={"difficulty": difficulty})


def _of_size(entry: int, no_guess: bool) -> NewGame | None:
    """None when the player goes back."""
    if entry in _PRESETS:
        return NewGame(preset=_PRESETS[entry], no_guess=no_guess)
    return _ask_size(no_guess) if entry == _CUSTOM else None


def _choose(menu: str, last: int) -> int:
    terminal.show(menu)
    while True:
        match tokens(terminal.ask("Choice> ")):
            case [int(entry)] | [int(entry), "."] if 0 <= entry <= last:
                return entry
            case [word] if word in QUIT_WORDS:
                return _LEAVE
        terminal.say(f"Type a number from 0 to {last}.")


def _ask_size(no_guess: bool) -> NewGame | None:
    terminal.say("Type rows, columns and mines, like 12 20 35, or 0 to go back.")
    while True:
        match [token for token in tokens(terminal.ask("Size> ")) if token not in ("x", "/")]:
            case [int(rows), int(cols), int(mines)]:
                try:
                    return _custom_game(rows, cols, mines, no_guess)
                except BadLine as error:
                    terminal.say(str(error))
            case [word] if word in (_LEAVE, *QUIT_WORDS):
                return None
            case _:
                terminal.say("Type three numbers, like 12 20 35, or 0 to go back.")


def _custom_game(rows: int, cols: int, mines: int, no_guess: bool) -> NewGame:
    if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
        raise BadLine(f"A board has 1 to {MAX_SIDE} rows and 1 to {MAX_SIDE} columns.")
    most = max_mines(rows, cols, FirstClick.OPENING if no_guess else FirstClick.SAFE)
    if most < 1:
        raise BadLine(f"A {rows}x{cols} board has no room for a mine. Make it larger.")
    if not 1 <= mines <= most:
        raise BadLine(f"On a {rows}x{cols} board the number of mines goes from 1 to {most}.")
    return NewGame(rows=rows, cols=cols, mines=mines, no_guess=no_guess)
