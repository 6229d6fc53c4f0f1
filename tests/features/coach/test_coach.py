import pytest

from service.engine.log import Action, Move
from service.engine.moves import play
from service.features.games.store import GameStore
from service.features.games.updates import GameRequest
from tests.engine.boards import MINE_PLACER
from tests.support.api import invalid, ok, refused
from tests.support.positions import scattered_game


def test_a_hint_is_logged_once_until_something_else_happens(api):
    game = api.game("0010/0000/0001")
    game.do("reveal", 2, 0)
    hint = game.do("hint")
    assert (hint["version"], hint["mine_probability"]) == (2, 0)
    assert hint["evidence"]
    assert game.do("hint") == hint
    assert game.do("analysis")["version"] == 2
    game.do("question", hint["row"], hint["col"])
    assert game.do("hint") == hint | {"version": 4}
    assert game.read()["hints"] == 2
    assert game.do("reveal", hint["row"], hint["col"])["status"] == "playing"


@pytest.mark.parametrize("started", [True, False])
def test_a_hint_on_a_flag_says_to_take_it_off(api, started):
    game = api.game("0010/0000/0001", protect_flags=True)
    if started:
        game.do("reveal", 2, 0)
    game.do("flag", 2, 3)
    hint = game.do("hint")
    assert hint["flagged"] is False
    game.do("flag", hint["row"], hint["col"])
    assert game.do("hint") == hint | {
        "flagged": True,
        "explanation": "Take the flag off this cell first. " + hint["explanation"],
        "version": hint["version"] + 2,
    }
    game.do("unflag", hint["row"], hint["col"])
    assert game.do("hint") == hint | {"version": hint["version"] + 4}


def test_before_the_first_reveal_there_is_a_hint_but_no_analysis(api):
    game = api.game()
    refused(game.send("analysis"), 409, "game_not_started")
    assert game.do("hint")["technique"] == "first_click"
    assert api.game("0010").do("hint")["technique"] == "guess"
    assert (game.read()["status"], game.read()["elapsed_ms"]) == ("ready", 0)


def test_an_analysis_of_a_game_equals_that_of_its_position(api):
    game = api.game("000100")
    board = game.do("reveal", 0, 2)["board"]
    odds = {
        "probabilities": [[0, 0.5, None, 0.5, 0, 0]],
        "safe": [{"row": 0, "col": col} for col in (0, 4, 5)],
        "mines": [],
        "board": ["**1***"],
    }
    assert ok(api.post("/v1/analysis", json={"board": board, "mines": 1})) == odds
    assert game.do("analysis") == odds | {"version": 2}


@pytest.mark.sqlite_only
def test_positions_that_cannot_be_are_refused(api):
    def analyse(board, mines):
        return api.post("/v1/analysis", json={"board": board, "mines": mines})

    refused(analyse(["2*"], 1), 422, "impossible_position")
    refused(analyse(["**"], 3), 422, "impossible_position")
    for board in (["9*"], ["1*", "*"], ["1 ."]):
        assert invalid(analyse(board, 1)) == [("/board", "invalid")]


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_a_position_past_the_budget_is_refused_and_not_logged(api):
    game = scattered_game(api, step=2)
    version = game.read()["version"]
    refused(game.send("analysis"), 422, "too_complex")
    assert (game.read()["version"], game.read()["hints"]) == (version, 0)


def move_while_solving(monkeypatch, game, move):
    real, raced = GameStore.update, []

    def rivals_move(state, now):
        return play(state, move, now, MINE_PLACER)

    def rivals_rule(state, now):
        return rivals_move(state, now), None

    async def after_a_rivals_move(store, *arguments):
        if not raced:
            raced.append(await real(store, GameRequest(game.id, None), rivals_rule))
        return await real(store, *arguments)

    monkeypatch.setattr(GameStore, "update", after_a_rivals_move)


def test_a_hint_sees_a_flag_that_was_placed_meanwhile(api, monkeypatch):
    game = api.game("0010")
    move_while_solving(monkeypatch, game, Move(Action.FLAG, 0, 0))
    hint = game.do("hint")
    assert (hint["version"], hint["flagged"]) == (2, True)


def test_a_hint_is_computed_again_if_cells_were_opened_meanwhile(api, monkeypatch):
    game = api.game("1000001000")
    game.do("reveal", 0, 1)
    move_while_solving(monkeypatch, game, Move(Action.REVEAL, 0, 3))
    analysis = game.do("analysis")
    assert (analysis["version"], analysis["probabilities"][0][3]) == (3, None)


@pytest.mark.parametrize(
    "fields",
    [
        {"preset": "beginner"},
        {"preset": "intermediate", "start": {"row": 15, "col": 0}, "first_click": "opening"},
    ],
)
@pytest.mark.slow
@pytest.mark.sqlite_only
def test_hints_alone_win_a_no_guess_game(api, fields):
    game = api.game(no_guess=True, **fields)
    start = game.created["start"]
    assert (game.created["first_click"], start) == ("opening", fields.get("start", start))
    hint = game.do("hint")
    assert start == {"row": hint["row"], "col": hint["col"]}
    while game.do("reveal", hint["row"], hint["col"])["status"] == "playing":
        hint = game.do("hint")
        assert hint["technique"] != "guess"
    review = api.read(f"{game.path}/review")
    assert ({move["verdict"] for move in review["moves"]}, review["loss"]) == ({"safe"}, None)
    assert game.read()["status"] == "won"
    refused(game.send("hint"), 409, "game_over")


def test_a_no_guess_game_must_begin_at_its_start(api):
    game = api.game(no_guess=True, start={"row": 0, "col": 0})
    assert refused(game.send("reveal", 4, 4), 409, "start_required")["game"] == game.created
    problem = refused(game.batch(("flag", 8, 8), ("reveal", 4, 4)), 409, "start_required")
    assert (problem["move_index"], game.read()) == (1, game.created)
    off_the_board = {"no_guess": True, "start": {"row": 9, "col": 0}}
    refused(api.post("/v1/games", json=off_the_board), 422, "out_of_bounds")


def test_losing_a_coin_toss_is_unlucky_while_other_cells_are_safe(api):
    game = api.game("10010001/00000000")
    for cell in (0, 1), (0, 2), (0, 4), (1, 1), (1, 2), (1, 3):
        game.do("reveal", *cell)
    assert game.do("reveal", 1, 4)["board"] == ["*11*1***", "*1111***"]
    assert game.do("analysis")["safe"]
    game.do("reveal", 0, 0)
    review = api.read(f"{game.path}/review")
    assert (review["moves"][-1]["verdict"], review["loss"]) == ("forced_guess", "unlucky")
    assert review["moves"][-1]["best"]["technique"] == "single"


@pytest.mark.parametrize(
    ("layout", "first", "last", "risk", "verdict", "loss"),
    [
        ("001", 1, 2, 0.5, "forced_guess", "unlucky"),
        ("00100", 1, 2, 0.5, "needless_guess", "avoidable"),
        ("00100", 0, 2, 1, "blunder", "avoidable"),
    ],
)
def test_a_review_tells_bad_luck_from_a_mistake(api, layout, first, last, risk, verdict, loss):
    game = api.game(layout)
    game.do("reveal", 0, first)
    assert refused(api.get(f"{game.path}/review"), 409, "game_not_over")["game"]["version"] == 1
    game.do("question", 0, last)
    best = ok(api.post("/v1/hint", json={"board": game.read()["board"], "mines": 1}))
    del best["board"]
    game.do("reveal", 0, last)
    review = api.read(f"{game.path}/review")
    losing = {"version": 3, "row": 0, "col": last, "mine_probability": risk, "verdict": verdict}
    [fatal] = review["moves"][1:]
    assert (fatal | losing, fatal["best"], review["loss"]) == (fatal, best, loss)


@pytest.mark.parametrize("show_mines", [True, False])
def test_a_review_has_the_boards_figures_only_where_it_shows_the_mines(
    start_api, sqlite_url, show_mines
):
    api = start_api(sqlite_url, show_mines=show_mines)
    won, lost, resigned = (api.game("01000/00000/00001") for _ in range(3))
    for row, line in enumerate(["01000", "00000", "00001"]):
        for col in (col for col, mine in enumerate(line) if mine == "0"):
            won.send("reveal", row, col)
    lost.do("reveal", 0, 1)
    resigned.do("reveal", 0, 0)
    resigned.do("resign")
    reviews = [api.read(f"{game.path}/review") for game in (won, lost, resigned)]
    unless_hidden = (3, 1) if show_mines else (None, None)
    figures = [(review["zini"], review["islands"]) for review in reviews]
    assert figures == [(3, 1), unless_hidden, unless_hidden]


@pytest.mark.sqlite_only
def test_a_position_gets_the_hint_that_its_game_gets(api):
    game = api.game("01010/00000/00000")
    game.do("reveal", 2, 2)
    board = game.do("flag", 0, 1)["board"]
    advice = ok(api.post("/v1/hint", json={"board": board, "mines": 2}))
    assert advice.pop("board") == ["*****", "11211", "00000"]
    assert game.do("hint") == advice | {"flagged": False, "version": 3}
    assert (advice["pattern"], advice["reduced"], advice["win_chance"]) == ("1-2-1", False, None)


@pytest.mark.sqlite_only
def test_the_reply_shows_how_a_position_was_read(api):
    odds = ok(api.post("/v1/analysis", json={"board": "?1../11..", "mines": 1}))
    assert odds["board"] == ["*100", "1100"]
    advice = ok(api.post("/v1/hint", json={"board": "3x2x1\n1FH\nH?H"}))
    assert advice["board"] == ["1**", "***"]


@pytest.mark.sqlite_only
def test_the_edges_of_a_hint_for_any_position(api):
    def ask(board, mines):
        return api.post("/v1/hint", json={"board": board, "mines": mines})

    for mines, risk in (0, 0), (1, 0.25):
        blank = ok(ask("**/**", mines))
        assert (blank["technique"], blank["mine_probability"]) == ("guess", risk)
    for board, mines in ("1#", 1), ("00", 0), ("**", 2):
        assert invalid(ask(board, mines)) == [("/board", "invalid")]
    # In the first position, one number alone would prove a cell safe.
    for board, mines in ("0**8", 1), ("2*", 1), ("**", 3):
        refused(ask(board, mines), 422, "impossible_position")
