import collections
import pickle
import random

import pytest

from service.engine.grid import grid_of, members
from service.engine.layout import Layout
from service.engine.options import FirstClick, Rules
from service.engine.view import View
from service.errors import Code, Refusal
from service.solver.analysis import analyse
from service.solver.hints import Technique, hint
from tests.solver.brute_force import fitting_layouts, numbers_of, proves_safe, small_position
from tests.solver.games import BEGINNER, EXPERT, Table, hint_on, scattered


@pytest.mark.parametrize(
    ("rules", "point", "technique", "probability"),
    [
        (EXPERT, (0, 0), "first_click", 0),
        (EXPERT._replace(first_click=FirstClick.OPENING), (3, 3), "first_click", 0),
        (Rules(grid_of(1, 4), 1, FirstClick.OPENING), (0, 1), "first_click", 0),
        (EXPERT._replace(start=EXPERT.grid.cell(7, 20)), (7, 20), "first_click", 0),
        (EXPERT._replace(first_click=FirstClick.UNPROTECTED), (0, 0), "guess", 99 / 480),
    ],
)
def test_the_first_hint_follows_the_rules(rules, point, technique, probability):
    given = hint(View.of(["#" * rules.grid.cols] * rules.grid.rows, rules.mines), rules)
    assert given[:4] == (point, probability, technique, [])


def test_hints_on_small_boards_agree_with_brute_force():
    seen = collections.Counter()
    for seed in range(2500):
        board, mines = small_position(seed, most_hidden=11)
        if not numbers_of(board):
            continue
        given = hint_on("/".join(board), mines)
        layouts = fitting_layouts(board, mines)
        risk = sum(given.point in layout for layout in layouts) / len(layouts)
        assert given.mine_probability == risk < 1
        safe = analyse(View.of(board, mines)).safe
        assert (given.technique is Technique.GUESS) == (not safe)
        if given.technique is Technique.MINE_COUNT:
            assert not any(proves_safe(board, numbers_of(board), cell) for cell in safe)
        elif safe:
            assert proves_safe(board, given.evidence, given.point)
        seen[given.technique] += 1
    assert len(seen) == 5


def test_the_evidence_in_expert_games_is_a_short_proof():
    sizes = collections.defaultdict(list)
    for seed in range(15):
        table = Table.seeded(EXPERT, seed)
        for given in table.hints():
            if given.technique not in (Technique.GUESS, Technique.MINE_COUNT):
                assert proves_safe(table.view.board, given.evidence, given.point)
                sizes[given.technique].append(len(given.evidence))
    means = {technique: sum(found) / len(found) for technique, found in sizes.items()}
    assert means["single"] < 3
    assert means["pair"] < 5
    assert means["enumeration"] < 10


def test_no_cell_called_safe_is_a_mine_in_thousands_of_games():
    rules = Rules(grid_of(6, 6), 6)
    for seed in range(2000):
        table = Table.seeded(rules, seed)
        while not table.over:
            view = table.view
            if safe := analyse(view).safe:
                table.reveal(table.cells(*{hint(view, rules).point, *safe}))
            else:
                # A lucky guess, so that every game is checked to its end.
                table.reveal(1 << next(members(table.layout.safe ^ table.opened)))
        assert table.won


def test_marks_change_no_hint():
    dice = random.Random(0)
    for seed in range(20):
        table = Table.seeded(BEGINNER, seed)
        for given in table.hints():
            view = table.view
            marked = "".join(dice.choice("*#?") if s == "*" else s for s in view.symbols)
            assert hint(view._replace(symbols=marked), BEGINNER) == given


def test_twin_games_get_the_same_hint():
    table = Table.seeded(EXPERT, 3)
    table.open_proven()
    grid, mines = EXPERT.grid, table.layout.mines
    unseen = grid.cells ^ grid.around(table.opened)
    swap = 1 << next(members(unseen & mines)) | 1 << next(members(unseen & ~mines))
    twin = Table(EXPERT, Layout(grid, mines ^ swap), table.opened)
    assert next(twin.hints()) == next(table.hints())


def test_a_simple_proof_is_given_where_counting_is_too_complex():
    table = scattered(100, 100, 3000, opened=3000, seed=1)
    given = next(table.hints())
    assert given.technique is Technique.SINGLE
    assert proves_safe(table.view.board, given.evidence, given.point)


def lattice(side):
    """A 2 on every other cell of every other row: all linked, and none of them telling."""
    return [("*2" * side)[:side] if row % 2 else "*" * side for row in range(side)]


def test_a_pair_is_given_where_counting_is_too_complex():
    board = ["1" + "*" * 40, "1" + "*" * 40, "*" * 41, *lattice(41)]
    given = hint_on("/".join(board), 450)
    assert given[:4] == ((2, 0), 0, "pair", [(0, 0), (1, 0)])


def test_a_hint_that_needs_too_much_counting_is_refused():
    with pytest.raises(Refusal) as caught:
        hint_on("/".join(lattice(41)), 450)
    assert caught.value.code is Code.TOO_COMPLEX


def test_a_hint_crosses_a_process_boundary():
    given = hint_on("1*/**", 1)
    assert pickle.loads(pickle.dumps(given)) == given
