import pytest

from service.engine.controls import pause, resign, resume, take_hint
from service.engine.grid import grid_of
from service.engine.layout import Layout
from service.engine.log import MAX_LOG_ENTRIES, Action, Move
from service.engine.moves import play_batch
from service.engine.options import FirstClick, GameOptions, Preset
from service.engine.state import Owner, new_game
from service.engine.status import is_lucky
from service.errors import Code, Refusal
from tests.engine.boards import MINE_PLACER, after, game_on

PERSON = Owner("person", bot=False)


def one_click_beginner(owner=PERSON):
    """Returns a game that could be ranked, and whose whole board is one opening."""
    layout = Layout.of(["111111111", "100000000", *["000000000"] * 7])
    return new_game("game", GameOptions(grid_of(9, 9), 10), 0, owner=owner)._replace(layout=layout)


def test_the_clock_starts_at_the_first_reveal():
    flagged = after(game_on("00100"), ("flag", 0, 2), now=500)
    assert (flagged.elapsed_at(900), flagged.started_at) == (0, None)
    started = after(flagged, ("reveal", 0, 0), now=1000)
    assert (started.elapsed_at(1250), started.started_at) == (250, 1000)


def test_the_clock_stands_in_a_pause_and_freezes_at_the_end():
    game = after(game_on("00100"), ("reveal", 0, 0), now=1000)
    game, _ = pause(game, 1300)
    assert game.elapsed_at(9000) == 300
    game, [resumed] = resume(game, 9000)
    game = after(game, ("reveal", 0, 4), now=9200)
    assert (resumed.elapsed_ms, game.elapsed_at(99_000), game.finished_at) == (300, 500, 9200)


def test_a_wall_clock_that_steps_back_takes_no_time_off():
    game = after(game_on("00100"), ("reveal", 0, 0), now=1000)
    game = after(game, ("flag", 0, 2), now=2000)
    game = after(game, ("unflag", 0, 2), now=1500)
    assert (game.elapsed_at(1600), game.elapsed_at(2100)) == (1000, 1100)


@pytest.mark.parametrize(
    ("preset", "least"), [(Preset.BEGINNER, 2), (Preset.INTERMEDIATE, 30), (Preset.EXPERT, 100)]
)
def test_a_board_is_lucky_below_its_presets_3bv(preset, least):
    assert (is_lucky(preset, least - 1), is_lucky(preset, least)) == (True, False)


def test_a_one_click_win_is_lucky():
    game = after(one_click_beginner(), ("reveal", 8, 8))
    assert (game.status, game.unranked_reason) == ("won", "lucky")


@pytest.mark.parametrize(("bot", "reason"), [(False, "batched"), (True, "lucky")])
def test_batched_goes_before_lucky_except_for_a_bot(bot, reason):
    game = one_click_beginner(Owner("id", bot))
    (game, _), _ = play_batch(game, [Move(Action.REVEAL, 8, 8)], 0, MINE_PLACER)
    assert game.unranked_reason == reason


def test_a_full_log_takes_only_a_resignation():
    game = after(game_on("00100"), ("reveal", 0, 0))._replace(version=MAX_LOG_ENTRIES - 1)
    game = after(game, ("flag", 0, 2))
    for action in (pause, resume, take_hint, lambda game, _: after(game, ("reveal", 0, 4))):
        with pytest.raises(Refusal) as refusal:
            action(game, 0)
        assert refusal.value.code is Code.MOVE_LIMIT
    assert resign(game, 0)[0].status == "resigned"


def test_the_start_cell_is_checked_before_the_log_limit():
    layout = Layout.of(["00001"])
    options = GameOptions(layout.grid, 1, FirstClick.OPENING, start=0)
    game = new_game("game", options, 0, layout=layout)._replace(version=MAX_LOG_ENTRIES)
    with pytest.raises(Refusal) as refusal:
        after(game, ("reveal", 0, 1))
    assert refusal.value.code is Code.START_REQUIRED


@pytest.mark.parametrize("layout", ["00010001", "01000001", "10000001"])
def test_a_batch_that_may_overfill_the_log_is_refused_whatever_is_hidden(layout):
    game = game_on(layout)._replace(version=MAX_LOG_ENTRIES - 3)
    probe = [Move(Action.REVEAL, 0, 0), Move(Action.FLAG, 0, 1)]
    probe += [Move(Action.FLAG, 0, 7), Move(Action.UNFLAG, 0, 7)] * 2
    with pytest.raises(Refusal) as refusal:
        play_batch(game, probe, 0, MINE_PLACER)
    assert (refusal.value.code, refusal.value.extra["move_index"]) == (Code.MOVE_LIMIT, 3)
    assert play_batch(game, probe[:3], 0, MINE_PLACER)[1] >= 1
