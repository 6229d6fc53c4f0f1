import copy
import pickle
import random
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from minesweeper import gym

from service.engine.mine_placement import seed_key
from service.engine.options import MAX_SEED
from service.errors import Code, Refusal
from service.features.games import creation
from service.solver import analysis
from tests.support.api import ok, refused
from tests.support.recipes import recipe
from tests.support.sizes import sized

NAME = "minesweeper.gym:Minesweeper-v0"
# With seed 0 and a first click on row 2, column 2, this gives the example board of docs/rules.md.
SMALL = {"rows": 5, "cols": 6, "mines": 8, "first_click": "opening"}
MIDDLE = 2 * 6 + 2


def make(**options):
    return gymnasium.make(NAME, **options)


def observation_of(board):
    return [[int(symbol) if symbol.isdigit() else -1 for symbol in row] for row in board]


def play_out(env, info):
    """Reveals the first hidden cell until the game ends, and returns what each step gave."""
    steps = [env.step(info["action_mask"].argmax())]
    while not steps[-1][2]:
        steps.append(env.step(steps[-1][4]["action_mask"].argmax()))
    return steps


def first_boards(env, seed, count=4):
    """Returns the boards of several episodes in a row, each after a click on the top left cell."""
    boards = []
    for number in range(count):
        env.reset(seed=None if number else seed)
        boards.append(env.step(0)[0].tobytes())
    return boards


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preset": "expert", "odds": True},
        {"no_guess": True, "odds": True, "render_mode": "ansi"},
        {"rows": 1, "cols": 2, "mines": 1, "first_click": "unprotected", "odds": True},
    ],
    ids=str,
)
def test_it_passes_gymnasiums_checks(options):
    check_env(make(**options).unwrapped)


@pytest.mark.slow
@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    "options",
    [
        {},
        SMALL | {"mines": 5},
        {"rows": 7, "cols": 3, "mines": 4, "first_click": "unprotected"},
        {"rows": 6, "cols": 7, "mines": 8, "no_guess": True},
    ],
    ids=str,
)
def test_a_seeded_game_is_the_services_game(api, monkeypatch, options):
    env, rewards = make(odds=True, **options), set()
    for seed in [MAX_SEED, *range(sized(4, full=12))]:
        rng = random.Random(seed)
        board, info = env.reset(seed=seed)
        if "no_guess" in options:
            # The service takes no seed for such a board, so we make the seed its random key.
            key = SimpleNamespace(token_bytes=lambda _, seed=seed: seed_key(seed))
            monkeypatch.setattr(creation, "secrets", key)
            remote = api.game(**options)
            game = remote.do("reveal", **remote.created["start"])
        else:
            remote = api.game(seed=seed, **options)
            game = remote.created
        assert board.tolist() == observation_of(game["board"])
        while game["status"] in ("ready", "playing"):
            # Odd seeds take the safest cell, and even seeds take the riskiest.
            risk = info["probabilities"] * (1 if seed % 2 else -1)
            risk = np.where(board == -1, risk, np.inf)
            action = rng.choice(np.flatnonzero(risk == risk.min()))
            board, reward, terminated, truncated, info = env.step(action)
            game = remote.do("reveal", *divmod(int(action), game["cols"]))
            assert board.tolist() == observation_of(game["board"])
            assert board in env.observation_space
            assert info["action_mask"].tolist() == (board == -1).ravel().tolist()
            assert reward == {"won": 1, "lost": -1, "playing": 0}[game["status"]]
            assert (terminated, truncated) == (reward != 0, False)
            rewards.add(reward)
    assert rewards == {-1, 0, 1}


@pytest.mark.sqlite_only
def test_the_odds_are_the_services_and_an_open_cell_has_none(api):
    env = make(odds=True, **SMALL)
    env.reset(seed=0)
    info = env.step(MIDDLE)[4]
    game = api.game(seed=0, **SMALL).do("reveal", 2, 2)
    odds = ok(api.post("/v1/analysis", json={"board": game["board"], "mines": 8}))["probabilities"]
    assert info["probabilities"].tolist() == [[each or 0 for each in row] for row in odds]
    assert info["probabilities"].sum() == pytest.approx(8)
    assert info["too_complex"] is False


@pytest.mark.parametrize(("rule", "risk"), [("safe", 0), ("opening", 0), ("unprotected", 10 / 81)])
def test_the_odds_of_the_first_click_follow_its_rule(rule, risk):
    _, info = make(first_click=rule, odds=True).reset()
    assert info["probabilities"].tolist() == [[risk] * 9] * 9


def test_a_position_that_is_too_complex_has_no_odds_and_play_goes_on(monkeypatch):
    env = make(odds=True, **SMALL)
    env.reset(seed=0)
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "REQUEST_WORK", 0)
        _, _, terminated, _, info = env.step(MIDDLE)
    assert (terminated, info["too_complex"]) == (False, True)
    assert info["probabilities"].tolist() == [[-1] * 6] * 5
    assert env.step(MIDDLE)[4]["too_complex"] is False


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    "options",
    [
        {"preset": "huge"},
        {"preset": "expert", "rows": 9, "mines": 3},
        {"rows": 9},
        {"rows": 0, "cols": 101, "mines": 1},
        {"rows": "9", "cols": True, "mines": 1.5},
        {"rows": 3, "cols": 3, "mines": 9},
        {"rows": 4, "cols": 4, "mines": 8, "no_guess": True},
        {"first_click": "lucky"},
        {"first_click": "safe", "no_guess": True},
        {"no_guess": 1},
    ],
    ids=str,
)
def test_options_are_refused_as_the_service_refuses_them(api, options):
    response = api.post("/v1/games", json=options)
    refused(response, 422, "invalid_request")
    with pytest.raises(ValueError, match=": ") as raised:
        make(**options)
    errors = response.json()["errors"]
    assert str(raised.value).splitlines() == [f"{e['pointer'][1:]}: {e['detail']}" for e in errors]


def test_the_environments_own_options_are_checked():
    with pytest.raises(ValueError, match="odds: "):
        make(odds="false")
    with pytest.raises(ValueError, match="render_mode: "):
        gym.MinesweeperEnv(render_mode="human")
    with pytest.raises(ValueError, match="takes no options"):
        make().reset(options={"preset": "expert"})


def test_numpy_values_work_as_options_seeds_and_actions():
    plain = make(**SMALL)
    plain.reset(seed=7)
    expected = plain.step(MIDDLE)
    size = {"rows": np.int8(5), "cols": np.int64(6), "mines": np.uint8(8)}
    env = make(first_click=np.str_("Opening"), no_guess=np.False_, odds=np.False_, **size)
    for action in np.uint8(MIDDLE), np.int64(MIDDLE), np.array(MIDDLE):
        env.reset(seed=np.int64(7))
        assert data_equivalence(env.step(action), expected, exact=True)


@pytest.mark.parametrize("action", [-1, 30, 2**70, 1.0, "1", None, (0, 1), np.array([1, 2])])
def test_a_wrong_action_is_refused_and_changes_nothing(action):
    env = make(**SMALL)
    env.reset(seed=0)
    before = pickle.dumps(env.unwrapped)
    with pytest.raises(ValueError, match=r"an integer from 0 to 29, which is row \* 6 \+ col"):
        env.step(action)
    assert pickle.dumps(env.unwrapped) == before


def test_revealing_an_open_cell_changes_nothing_until_the_episode_is_truncated():
    env = make(**SMALL)
    for _ in range(2):
        env.reset(seed=0)
        steps = [env.step(MIDDLE) for _ in range(30)]
        assert [step[1:4] for step in steps] == [(0, False, False)] * 29 + [(0, False, True)]
        assert len({step[0].tobytes() for step in steps}) == 1
        with pytest.raises(ResetNeeded):
            env.step(0)


def test_a_game_that_ends_on_the_last_step_is_not_truncated():
    env = make(**SMALL)
    env.reset(seed=0)
    for _ in range(29):
        env.step(MIDDLE)
    outcomes = {copy.deepcopy(env).step(action)[1:4] for action in range(30)}
    assert outcomes == {(0, False, True), (-1, True, False)}


def test_a_loss_shows_no_mine_and_ends_the_episode():
    env = make(render_mode="ansi", **SMALL)
    env.reset(seed=0)
    first = env.step(MIDDLE)
    *_, before, last = [first, *play_out(env, first[4])]
    assert last[1:4] == (-1, True, False)
    assert data_equivalence((last[0], last[4]), (before[0], before[4]), exact=True)
    assert env.render().count("X") == 1
    assert env.render().count("*") == (last[0] == -1).sum() - 1
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_twin_games_give_the_same_results():
    """Twins have the same open cells but different mines."""
    env = make(rows=4, cols=4, mines=5, odds=True, render_mode="ansi")
    results, endings = {}, {}
    for seed in range(30):
        first = env.reset(seed=seed)
        step = env.step(5)
        board = step[0].tobytes()
        shown = (first, step, env.render(), env.unwrapped.action_masks())
        assert data_equivalence(results.setdefault(board, shown), shown, exact=True)
        endings.setdefault(board, set()).add(play_out(env, step[4])[-1][0].tobytes())
    assert max(map(len, endings.values())) > 1


def test_what_the_caller_keeps_or_changes_is_its_own():
    env = make(odds=True, **SMALL)
    env.reset(seed=0)
    kept = env.step(MIDDLE)
    original = copy.deepcopy(kept)
    board, *_, info = env.step(MIDDLE)
    for array in board, info["action_mask"], info["probabilities"]:
        array.fill(3)
    assert data_equivalence(env.step(MIDDLE), original, exact=True)
    play_out(env, kept[4])
    env.reset()
    assert data_equivalence(kept, original, exact=True)


def test_the_masks_suit_gymnasium_and_maskable_ppo():
    env = make(**SMALL)
    env.reset(seed=0)
    board, *_, info = env.step(MIDDLE)
    assert {board.flat[env.action_space.sample(mask=info["action_mask"])] for _ in range(50)} == {
        -1
    }
    masks = env.get_wrapper_attr("action_masks")()
    assert data_equivalence(masks, (board == -1).ravel(), exact=True)


@pytest.mark.parametrize("seed", [0, MAX_SEED, MAX_SEED + 1, 2**128])
@pytest.mark.parametrize("options", [{"first_click": "opening"}, {"no_guess": True}], ids=str)
def test_a_seed_repeats_a_sequence_of_different_boards(seed, options):
    env = make(**options)
    boards = first_boards(env, seed)
    assert first_boards(env, seed) == first_boards(make(**options), seed) == boards
    # A vector environment gives its members consecutive seeds, and they must not share boards.
    assert len({*boards, *first_boards(env, seed + 1)}) == 8


def test_without_a_seed_each_environment_has_its_own_boards():
    envs = [make(preset="expert", first_click="opening") for _ in range(2)]
    assert first_boards(envs[0], None, 20) != first_boards(envs[1], None, 20)


def test_a_board_that_its_start_cell_wins_is_won_by_the_first_step():
    env = make(rows=1, cols=4, mines=1, no_guess=True, odds=True)
    for action in range(4):
        assert env.reset(seed=0)[0].tolist() == [[-1, 1, 0, 0]]
        board, reward, terminated, truncated, _ = env.step(action)
        assert (board.tolist(), reward, terminated, truncated) == ([[-1, 1, 0, 0]], 1, True, False)


def test_a_size_that_has_no_no_guess_board_is_refused_at_the_first_reset():
    env = make(rows=2, cols=4, mines=1, no_guess=True)
    with pytest.raises(ValueError, match=r"without guessing\. Ask for fewer mines"):
        env.reset(seed=0)


def test_a_failed_search_for_a_later_no_guess_board_is_tried_again(monkeypatch):
    env, keys, lay = make(no_guess=True), [], gym.lay_no_guess

    def fail_twice(grid, mines, start, key):
        keys.append(key)
        if len(keys) <= 2:
            raise Refusal(Code.NO_GUESS_UNAVAILABLE, "No board was found.")
        return lay(grid, mines, start, key)

    env.reset(seed=0)
    monkeypatch.setattr(gym, "lay_no_guess", fail_twice)
    assert env.reset()[0][4, 4] == 0
    assert len(set(keys)) == 3


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("options", [SMALL, {"no_guess": True}], ids=str)
@pytest.mark.parametrize("clicks", [0, 1])
def test_a_copy_carries_on_as_the_original_does(clone, options, clicks):
    env = clone(make(odds=True, **options))
    _, info = env.reset(seed=0)
    if clicks:
        info = env.step(MIDDLE)[4]
    ours, theirs = (
        (play_out(each, info), play_out(each, each.reset()[1])) for each in (clone(env), env)
    )
    assert data_equivalence(ours, theirs, exact=True)


@pytest.mark.parametrize("mode", ["sync", pytest.param("async", marks=pytest.mark.process)])
def test_a_vector_environment_plays_the_games_of_single_ones(mode):
    # Forking is not safe in a process that has threads, as this one may.
    extra = {"context": "spawn"} if mode == "async" else {}
    singles, ended, rewards_seen = [make(odds=True, **SMALL) for _ in range(2)], [False] * 2, set()
    with closing(gymnasium.make_vec(NAME, 2, mode, extra, odds=True, **SMALL)) as envs:
        _, infos = envs.reset(seed=5)
        envs.action_space.seed(0)
        for number, env in enumerate(singles):
            env.reset(seed=5 + number)
        for _ in range(30):
            actions = envs.action_space.sample(mask=tuple(infos["action_mask"]))
            boards, rewards, terminated, _, infos = envs.step(actions)
            for number, env in enumerate(singles):
                board, *_, info = env.reset() if ended[number] else env.step(actions[number])
                assert boards[number].tolist() == board.tolist()
                assert infos["probabilities"][number].tolist() == info["probabilities"].tolist()
            ended = terminated
            rewards_seen.update(rewards)
    assert -1 in rewards_seen


@pytest.mark.process
def test_importing_it_names_a_missing_extra_and_loads_no_server():
    code = """
import sys
sys.modules["gymnasium"] = None
try:
    import minesweeper.gym
except ImportError as error:
    print(error)
del sys.modules["gymnasium"]
import minesweeper.gym
print(*sys.modules)
"""
    error, loaded = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert "pip install '.[gym]'" in error
    assert {"fastapi", "sqlalchemy", "gymnasium"} & set(loaded.split()) == {"gymnasium"}


@pytest.mark.slow
def test_the_examples_in_the_docs_run_as_printed(capsys):
    exec(recipe("risk.argmin()", "agents.md"), {})
    exec(recipe("make_vec", "agents.md"), {})
    assert capsys.readouterr().out == "Won 18 of 20 games\n(8, 16, 30)\n"
