"""Training in the terminal. The player picks a theme, and then solves one puzzle after another."""

from minesweeper import Client
from minesweeper._addresses import path_of
from rich.cells import cell_len, set_cell_size

from service.cli.play import drawing, menu, messages, terminal
from service.cli.play.commands import QUIT_WORDS, tokens
from service.engine.view import EXPLODED, FLAG, NUMBERS
from service.features.puzzles.puzzle import PuzzleStatus
from service.features.puzzles.schemas import NewPuzzle, Puzzle, ThemeProgress, Training
from service.solver.puzzles import Theme
from service.wording import Message, Text

_FOLLOW_PATH = "n"
_THEME_NAMES: dict[str, Text] = {
    Theme.SINGLE: Message("One number"),
    Theme.REDUCTION: Message("Reduced patterns"),
    Theme.PAIR: Message("Two numbers"),
    Theme.MINE_COUNT: Message("Counting mines"),
    Theme.ENUMERATION: Message("Several numbers"),
    Theme.GUESS: Message("The best guess"),
}


def train(client: Client) -> None:
    while True:
        training = _progress(client)
        _show_themes(training)
        entry = menu.choose(len(Theme), [_FOLLOW_PATH])
        if entry == menu.LEAVE:
            return
        order = NewPuzzle(theme=list(Theme)[entry - 1] if isinstance(entry, int) else None)
        while solve(client, order):
            before, training = training, _progress(client)
            for old, new in zip(before.items, training.items, strict=False):
                if new.mastered and not old.mastered:
                    terminal.say(Message("Mastered: {theme}!", theme=_name(new.theme)), "green")
            if _wants_to_leave(terminal.ask(Message("Enter for the next one, q to go back> "))):
                break


def solve(client: Client, order: NewPuzzle) -> bool:
    """Plays one puzzle. Returns False if the player left without answering."""
    puzzle = client.request("POST", "/v1/puzzles", order.model_dump(), model=Puzzle)
    terminal.show("")
    terminal.show(drawing.draw_board(puzzle.board, terminal.width()))
    symbols = "".join(puzzle.board)
    left = puzzle.mines - symbols.count(FLAG) - symbols.count(EXPLODED)
    terminal.say(
        Message("Theme: {theme}. Mines left: {mines}.", theme=_name(puzzle.theme), mines=left)
    )
    if puzzle.theme == Theme.GUESS:
        terminal.say(
            Message("No cell is certain to be safe. Which one gives the best chance to win?")
        )
    else:
        terminal.say(Message("Which cell is certain to be safe?"))
    if (cell := _ask_cell(puzzle)) is not None:
        path, answer = path_of("puzzles", puzzle.id, "answer"), {"row": cell[0], "col": cell[1]}
        _show_solution(client.request("POST", path, answer, model=Puzzle))
    return cell is not None


def _progress(client: Client) -> Training:
    # Progress belongs to a player, so the first call signs up a guest.
    if client.token is None:
        client.sign_up()
    return client.request("GET", "/v1/players/me/training", model=Training)


def _show_themes(training: Training) -> None:
    terminal.show("")
    terminal.say(Message("Get four of your last five right to master a theme."))
    # The menu lists this release's `Theme` values, because `train` looks up the typed number among
    # them. A newer server may send more themes.
    progress = {item.theme: item for item in training.items}
    names = [terminal.language.say(_name(theme)) for theme in Theme]
    width = max(map(cell_len, names))
    for number, (theme, name) in enumerate(zip(Theme, names, strict=True), start=1):
        score = terminal.language.say(_score(progress.get(theme)))
        terminal.show(f"{number:2}) {set_cell_size(name, width)}   {score}".rstrip())
    terminal.say(Message("n) Train the next theme: {theme}", theme=_name(training.next_theme)))
    terminal.say(Message("0) Back"))


def _score(item: ThemeProgress | None) -> Text:
    if item is None or not item.attempts:
        return ""
    counts = {"solved": item.solved, "attempts": item.attempts}
    if item.mastered:
        return Message("{solved} of {attempts} right, mastered", **counts)
    return Message("{solved} of {attempts} right", **counts)


def _ask_cell(puzzle: Puzzle) -> tuple[int, int] | None:
    while not _wants_to_leave(line := terminal.ask(Message("Answer> "))):
        match tokens(line):
            case [int(row), int(col)] if not (1 <= row <= puzzle.rows and 1 <= col <= puzzle.cols):
                terminal.say(messages.off_board(puzzle.rows, puzzle.cols))
            case [int(row), int(col)] if puzzle.board[row - 1][col - 1] in NUMBERS:
                terminal.say(messages.already_open(row - 1, col - 1))
            case [int(row), int(col)] if puzzle.board[row - 1][col - 1] == EXPLODED:
                terminal.say(messages.already_hit(row - 1, col - 1))
            case [int(row), int(col)]:
                return row - 1, col - 1
            case _:
                terminal.say(Message("Type a row and a column, like 3 4, or q to go back."))
    return None


def _show_solution(puzzle: Puzzle) -> None:
    if puzzle.advice is None or puzzle.right_cells is None or puzzle.answer_verdict is None:
        return
    terminal.show(
        drawing.draw_hint(puzzle.board, puzzle.advice, terminal.width(), puzzle.right_cells)
    )
    if puzzle.status == PuzzleStatus.SOLVED:
        terminal.say(Message("Right!"), "green")
    else:
        terminal.say(Message("Not this time."), "red")
        _show_risk(puzzle.answer_verdict.mine_probability)
    terminal.say(
        Message("Look at {place} ({mark}). {why}", **messages.advice_values(puzzle.advice))
    )
    if len(puzzle.right_cells) > 1:
        terminal.say(Message("Every cell marked {mark} is right too.", mark=drawing.ALSO_RIGHT))


def _show_risk(risk: float | None) -> None:
    if risk == 1:
        terminal.say(Message("Your cell is certain to be a mine."))
    elif risk is not None:
        terminal.say(Message("Your cell's chance of a mine is {risk}.", risk=drawing.percent(risk)))


def _name(theme: str) -> Text:
    """Returns a theme's display name. A pattern, such as 1-2-1, is shown as it is."""
    return _THEME_NAMES.get(theme, theme)


def _wants_to_leave(line: str) -> bool:
    return tokens(line) in ([word] for word in (menu.LEAVE, *QUIT_WORDS))
