"""These tests check our EVF replays by having ms-toollib read and play them."""

import random

import pytest

from service.engine import controls
from service.engine.grid import each_cell, grid_of
from service.engine.log import MAX_LOG_ENTRIES, Action, Move
from service.engine.moves import play
from service.engine.options import BoardSource, FirstClick, GameOptions
from service.engine.state import new_game
from service.engine.status import OVER, Status
from service.formats.evf import write_evf
from tests.engine.boards import MINE_PLACER, drawn, game_on, layout_rows, winding
from tests.formats.toollib_reader import read_replays

PROGRAM = "minesweeper-service 1.2.3"
START_MS = 1_800_000_000_000
DAY_MS = 86_400_000
MAX_TIME_MS = 2**32 - 1
CONTROLS = {
    "pause": controls.pause,
    "resume": controls.resume,
    "resign": controls.resign,
    "hint": controls.take_hint,
}
# These are ms-toollib's codes for hidden, flagged, wrongly flagged and exploded cells.
THEIR_SYMBOLS = {10: "*", 11: "#", 14: "#", 15: "X"}
LEFT, RIGHT, MIDDLE = "lc", "rc", "mc"


class Recording:
    """A recording is a game together with its move log and its clock."""

    def __init__(self, game, *steps):
        self.game, self.entries, self.now = game, [], START_MS
        self.do(*steps)

    def do(self, *steps):
        """Plays the steps. Each is a wait in milliseconds, or text like `flag 0 2` or `pause`."""
        for step in steps:
            if isinstance(step, int):
                self.now += step
                continue
            action, *cell = step.split()
            if cell:
                move = Move(Action(action), *map(int, cell))
                self.game, logged = play(self.game, move, self.now, MINE_PLACER)
            else:
                self.game, logged = CONTROLS[action](self.game, self.now)
            self.entries += logged

    def file(self, name=""):
        return write_evf(self.game, self.entries, name, PROGRAM)


def presses(replay):
    return [(button, time) for button, time in replay["events"] if button.endswith("c")]


def assert_same_game(recording, replay):
    game, header = recording.game, replay["header"]
    grid = game.options.grid
    assert (header["row"], header["column"]) == (grid.rows, grid.cols)
    assert header["mine_num"] == game.options.mines
    mines = ["".join("01"[cell == -1] for cell in row) for row in replay["layout"]]
    assert mines == layout_rows(game.layout)
    assert header["rtime_ms"] == min(game.elapsed_ms, MAX_TIME_MS)
    assert header["start_time"] == game.started_at * 1000
    assert header["end_time"] == game.finished_at * 1000
    assert header["bbbv"] == game.score.value.bbbv
    assert header["is_completed"] == replay["won"] == (game.status is Status.WON)
    assert not header["is_official"]
    assert not header["is_fair"]
    board = ["".join(THEIR_SYMBOLS.get(cell, str(cell)) for cell in row) for row in replay["board"]]
    assert "/".join(board) == drawn(game._replace(status=Status.PLAYING)).replace("?", "*")
    if game.status is not Status.RESIGNED:
        assert replay["events"][-1][1] == header["rtime_ms"]


def read_back(recording):
    [replay] = read_replays([recording.file()])
    assert_same_game(recording, replay)
    assert replay["solved_bbbv"] == recording.game.score.value.solved_bbbv
    return replay


def random_game(seed, rows, cols, mines, flags_on_zeros):
    """Records a game of mostly sound play, with every kind of move and of mistake."""
    rng = random.Random(seed)
    grid = grid_of(rows, cols)
    options = GameOptions(grid, mines, rng.choice(list(FirstClick)), rng.random() < 0.3)
    recording = Recording(new_game("game", options, 0, seed=seed))
    carelessness = rng.choice([0, 0, 0.05, 0.2])

    def move(action, cells):
        if cells:
            row, col = grid.point(rng.choice(list(each_cell(cells))))
            recording.do(f"{action} {row} {col}")

    while (game := recording.game).status not in OVER:
        layout, closed = game.layout, grid.cells ^ game.opened
        careless = rng.random() < carelessness
        recording.do(rng.choice([0, 1, 255, 256, 900, 65_535, 65_536, 65_791, 200_000]))
        match rng.choice(["reveal", "chord", "chord", "flag", "flag", "unmark", "control"]):
            case "reveal":
                move("reveal", closed if careless else closed & layout.safe)
            case "chord":
                wrong_flags = 0 if carelessness else game.flags & layout.safe
                move("chord", game.opened & grid.around(closed) & ~grid.around(wrong_flags))
            case "flag":
                anywhere = closed if flags_on_zeros else closed & ~layout.zeros
                move("flag", anywhere if rng.random() < 0.4 else closed & layout.mines)
            case "unmark":
                marked = game.flags & layout.safe | game.questions
                move(rng.choice(["unflag", "question"]), rng.choice([marked, closed]))
            case "control" if game.status is Status.PLAYING:
                paused = ["pause", 5000, "resign" if careless else "resume"]
                recording.do(*rng.choice([["hint"], paused]))
    return recording


@pytest.mark.process
@pytest.mark.parametrize("flags_on_zeros", [False, True])
def test_seeded_games_read_back_the_same(flags_on_zeros):
    sizes = [(9, 9, 10), (5, 7, 8), (1, 12, 2), (13, 2, 4)] * 30 + [(16, 30, 99)] * 2
    recordings = [random_game(seed, *size, flags_on_zeros) for seed, size in enumerate(sizes)]
    replays = read_replays([recording.file() for recording in recordings])
    for recording, replay in zip(recordings, replays, strict=True):
        assert_same_game(recording, replay)
        excess = replay["solved_bbbv"] - recording.game.score.value.solved_bbbv
        # Only flags can split an opening, which ms-toollib may then count more than once.
        assert excess >= 0 if flags_on_zeros else excess == 0
    assert {(each.game.status, each.entries[-1].action) for each in recordings} == {
        (Status.WON, Action.REVEAL),
        (Status.WON, Action.CHORD),
        (Status.LOST, Action.REVEAL),
        (Status.LOST, Action.CHORD),
        (Status.RESIGNED, Action.RESIGN),
    }


# Each case has the steps to play and the clicks that the replay must contain. The layout is
# 010/000/001, whose only zero is at the bottom left.
CASES = {
    "marks before the first reveal take no time": (
        ["flag 0 1", 900, "flag 0 0", "unflag 0 0", 900, "reveal 2 0", 7, "reveal 2 2"],
        [(RIGHT, 0), (RIGHT, 0), (RIGHT, 0), (LEFT, 0), (LEFT, 7)],
    ),
    "a question mark only takes a flag off": (
        [
            *["question 0 0", "reveal 0 0", 1, "question 0 1", 1, "flag 0 1", 1, "question 0 1"],
            *[1, "unflag 0 1", 1, "reveal 0 1"],
        ],
        [(LEFT, 0), (RIGHT, 2), (RIGHT, 3), (LEFT, 5)],
    ),
    "revealing a flag takes it off first": (
        ["flag 0 0", "reveal 0 0", 5, "flag 0 1", 5, "reveal 0 1"],
        [(RIGHT, 0), (RIGHT, 0), (LEFT, 0), (RIGHT, 5), (RIGHT, 10), (LEFT, 10)],
    ),
    "pauses and hints leave no trace": (
        ["reveal 0 0", 10, "pause", DAY_MS, "resume", 10, "hint", 10, "reveal 0 1"],
        [(LEFT, 0), (LEFT, 30)],
    ),
    "a long gap": (["reveal 0 0", DAY_MS, "reveal 0 1"], [(LEFT, 0), (LEFT, DAY_MS)]),
    "a clock that is set back": (["reveal 0 0", -5000, "reveal 0 1"], [(LEFT, 0), (LEFT, 0)]),
    "a winning chord": (
        ["reveal 2 0", "flag 0 1", "flag 2 2", 3, "chord 1 1"],
        [(LEFT, 0), (RIGHT, 0), (RIGHT, 0), (MIDDLE, 3)],
    ),
    "a losing chord": (
        ["reveal 2 0", "flag 0 0", "flag 2 2", 3, "chord 1 1"],
        [(LEFT, 0), (RIGHT, 0), (RIGHT, 0), (MIDDLE, 3)],
    ),
    "a resignation": (["reveal 2 0", 4000, "resign"], [(LEFT, 0)]),
    "a loss in 0 ms": (["reveal 0 1"], [(LEFT, 0)]),
}


@pytest.mark.process
@pytest.mark.parametrize(("steps", "clicks"), CASES.values(), ids=CASES)
def test_a_log_becomes_clicks(steps, clicks):
    assert presses(read_back(Recording(game_on("010/000/001"), *steps))) == clicks


@pytest.mark.process
def test_a_protected_flag_is_not_clicked():
    game = game_on("010", protect_flags=True)
    recording = Recording(game, "reveal 0 0", "flag 0 1", "reveal 0 1", "reveal 0 2")
    assert presses(read_back(recording)) == [(LEFT, 0), (RIGHT, 0), (LEFT, 0)]


@pytest.mark.process
@pytest.mark.parametrize("ending", [["resign"], ["reveal 0 2"], ["unflag 0 2", "chord 0 1"]])
def test_a_flag_stops_an_opening_in_both_models(ending):
    recording = Recording(game_on("0000001"), "flag 0 2", "reveal 0 0")
    assert drawn(recording.game) == "00#****"
    recording.do(*ending)
    read_back(recording)


@pytest.mark.process
def test_ms_toollib_counts_an_opening_for_each_part_that_flags_left_closed():
    flags = ["flag 0 0", "flag 0 3", "reveal 0 1", "unflag 0 0", "unflag 0 3"]
    recording = Recording(game_on("0000001"), *flags, "reveal 0 0", "reveal 0 3")
    [replay] = read_replays([recording.file()])
    assert_same_game(recording, replay)
    assert (recording.game.score.value.solved_bbbv, replay["solved_bbbv"]) == (1, 2)


@pytest.mark.process
def test_the_largest_board_is_won_in_0_ms():
    recording = Recording(game_on("/".join(winding())), "flag 99 99", "reveal 0 0")
    while (game := recording.game).status not in OVER:
        row, col = game.options.grid.point(next(each_cell(game.layout.safe ^ game.opened)))
        recording.do(f"reveal {row} {col}")
    assert read_back(recording)["won"]


@pytest.mark.process
@pytest.mark.parametrize("gap_ms", [MAX_TIME_MS, 50 * DAY_MS, 36_500 * DAY_MS])
def test_the_clock_stops_at_the_longest_time_that_fits(gap_ms):
    recording = Recording(game_on("010"), "reveal 0 0", gap_ms, "flag 0 1", gap_ms, "reveal 0 2")
    assert len(recording.file()) < 200_000
    assert presses(read_back(recording)) == [(LEFT, 0), (RIGHT, MAX_TIME_MS), (LEFT, MAX_TIME_MS)]


@pytest.mark.slow
def test_a_full_log_with_long_gaps_takes_about_a_megabyte():
    recording = Recording(game_on("010"), "reveal 0 0")
    while len(recording.entries) < MAX_LOG_ENTRIES - 1:
        recording.do(65_791, "flag 0 1", 65_791, "unflag 0 1")
    recording.do(50 * DAY_MS, "reveal 0 2")
    assert len(recording.file()) < 2**20


@pytest.mark.process
def test_names_in_any_script_read_back():
    names = ["", "Zoë", "扫雷高手", "Сапёр", "كاسحة\u200f", "माइन\u200d", "💣" * 32, "<b>%s\\"]
    recording = Recording(game_on("01"), "reveal 0 0")
    replays = read_replays([recording.file(name) for name in [*names, "a\0b"]])
    assert [replay["header"]["player_identifier"] for replay in replays] == [*names, "ab"]
    assert {replay["header"]["software"] for replay in replays} == {PROGRAM}


@pytest.mark.parametrize(
    ("source", "no_guess", "first_click", "mode"),
    [
        (BoardSource.RANDOM, False, FirstClick.SAFE, 0),
        (BoardSource.RANDOM, False, FirstClick.UNPROTECTED, 0),
        (BoardSource.RANDOM, False, FirstClick.OPENING, 4),
        (BoardSource.RANDOM, True, FirstClick.OPENING, 5),
        (BoardSource.SEED, True, FirstClick.OPENING, 1),
        (BoardSource.LAYOUT, False, FirstClick.UNPROTECTED, 1),
    ],
)
def test_the_mode_says_what_the_player_could_count_on(source, no_guess, first_click, mode):
    game = game_on("01")
    options = game.options._replace(source=source, no_guess=no_guess, first_click=first_click)
    file = Recording(game._replace(options=options), "reveal 0 0").file()
    assert int.from_bytes(file[8:10]) == mode


@pytest.mark.parametrize(("mark", "summary"), [("question 0 1", 0x90), ("flag 0 1", 0x80)])
def test_the_header_says_whether_flags_were_used(mark, summary):
    assert Recording(game_on("01"), mark, "reveal 0 0").file()[:3] == bytes([4, summary, 0x80])


def test_an_unfinished_game_has_no_replay():
    with pytest.raises(ValueError, match="finished"):
        Recording(game_on("010"), "reveal 0 0").file()
