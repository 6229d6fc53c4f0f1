import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.engine.controls import resign
from service.engine.log import Action, Move
from service.engine.moves import play, play_batch
from service.engine.status import OVER, Status
from service.engine.visibility import changes, show, show_log
from tests.engine.boards import MINE_PLACER, after, drawn, game_on, winding
from tests.engine.naive import NaiveGame
from tests.support.sizes import sized

ACTIONS = ["reveal", "reveal", "chord", "chord", "flag", "flag", "question", "unflag"]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=sized(100, full=400))


@st.composite
def scripts(draw):
    """Draws a layout, options and moves. The moves mostly avoid the mines, so that games last."""
    rng = draw(st.randoms(use_true_random=True))
    rows, cols = draw(st.integers(1, 9)), draw(st.integers(2, 9))
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    mines = set(rng.sample(cells, rng.randint(1, max(1, len(cells) // rng.choice([2, 5, 10])))))
    layout = ["".join("01"[(row, col) in mines] for col in range(cols)) for row in range(rows)]
    moves, lives = [], draw(st.sampled_from([1, 1, 2, 3, 100]))
    for _ in range(draw(st.integers(1, 80))):
        action, cell = rng.choice(ACTIONS), rng.choice(cells)
        if action == "reveal" and cell in mines and rng.random() < 0.9 / lives:
            action = "flag"
        moves.append(Move(Action(action), *cell))
    return layout, {"protect_flags": draw(st.booleans()), "lives": lives}, moves


def difference(old, new):
    return [
        (row, col, symbol)
        for row, line in enumerate(new)
        for col, symbol in enumerate(line)
        if symbol != old[row][col]
    ]


@pytest.mark.slow
@seeded
@given(scripts(), st.booleans())
def test_every_move_and_its_log_entry_match_the_model(script, show_mines):
    layout, options, moves = script
    game, model = game_on("/".join(layout), **options), NaiveGame(layout, **options)
    log, expected_log = [], []
    for move in moves:
        before, old_board = game, model.board(show_mines)
        game, entries = play(game, move, 0, MINE_PLACER)
        model.play(move.action, (move.row, move.col))
        shown, board = show(game, 0, show_mines), model.board(show_mines)
        changed = difference(old_board, board)

        assert (shown.view.board, shown.status) == (board, model.status)
        assert shown.flags == sum(map("".join(board).count, "#!X" if model.lives > 1 else "#!"))
        assert shown.lives_left == max(0, model.lives - len(model.exploded))
        assert shown.safe_left == len(set(model.cells) - model.mines - model.opened)
        assert changes(before, game, shown.view, show_mines) == changed
        assert len(entries) == game.version - before.version == bool(changed)
        log += entries
        expected_log += [changed] * len(entries)
        assert shown.has_flagged == any(entry.action is Action.FLAG for entry in log)
        if game.status in OVER:
            break

    if game.status is Status.PLAYING:
        old_board, model.status = model.board(show_mines), "resigned"
        game, entries = resign(game, 0)
        log += entries
        expected_log.append(difference(old_board, model.board(show_mines)))
    assert [entry.changed for entry in show_log(game, log, show_mines, {})] == expected_log
    assert show(game, 0, True).score == (model.score() if game.status in OVER else None)


@seeded
@given(scripts(), st.integers(0, 10))
@pytest.mark.slow
def test_a_batch_equals_its_moves_one_by_one(script, played_before):
    layout, options, moves = script
    games = [game_on("/".join(layout), **options)]
    for move in moves:
        if games[-1].status not in OVER:
            games.append(after(games[-1], move))
    first = min(played_before, len(games) - 2)

    (game, _), applied = play_batch(games[first], moves[first:], 0, MINE_PLACER)

    assert (game, applied) == (games[-1], len(games) - 1 - first)
    view = show(game, 0, True).view
    net = difference(drawn(games[first]).split("/"), view.board)
    assert changes(games[first], game, view, True) == net


def test_a_winding_spread_matches_the_model():
    model = NaiveGame(winding())
    model.play("reveal", (0, 0))
    assert len(model.opened) > 7000
    assert drawn(after(game_on("/".join(winding())), ("reveal", 0, 0))) == "/".join(model.board())
