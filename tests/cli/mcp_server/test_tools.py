import json
import re
import threading

import pytest

from tests.support.api import bearer, ok
from tests.support.mcp_agent import board_in

pytestmark = [pytest.mark.sqlite_only, pytest.mark.slow]

# Revealing (0,0) opens the first two columns of either twin.
TWINS = [
    ["0010000", "0010000", "0010000", "0010011"],
    ["0010100", "0010000", "0010001", "0010000"],
]
SIZE = {"rows": 4, "cols": 7, "mines": 6}
TOOLS = ["new_game", "show_board", "reveal", "flag", "chord", "hint", "review"]


@pytest.fixture
def api(club):
    """Points the `proxy` fixture at the club's server."""
    return club.api


@pytest.fixture
def agent(club, connect):
    club.board = TWINS[0]
    return connect()


def start(agent):
    agent.do("new_game", **SIZE)
    return agent.do("reveal", 0, 0)


def games_of(club, agent):
    return club.api.read("/v1/players/me/games", agent.token)["items"]


def test_the_tools_have_plain_schemas_and_teach_the_rules(connect):
    agent = connect()
    tools = agent.tools()
    assert list(tools) == TOOLS
    assert list(connect(hints=False).tools()) == [name for name in TOOLS if name != "hint"]
    arguments = {name: list(tool.input_schema["properties"]) for name, tool in tools.items()}
    assert arguments.pop("new_game") == ["preset", "rows", "cols", "mines", "no_guess"]
    assert {name: names for name, names in arguments.items() if names} == {
        name: ["row", "col"] for name in ("reveal", "flag", "chord")
    }
    assert not re.search(r"anyOf|\$ref|null", json.dumps([t.input_schema for t in tools.values()]))
    read_only = [name for name, tool in tools.items() if tool.annotations.read_only_hint]
    assert read_only == ["show_board", "review"]
    for text in (agent.client.instructions, tools["new_game"].description):
        assert "You win by opening every cell that has no mine" in text


def test_a_move_answers_with_what_changed_and_the_board(agent):
    assert start(agent) == (
        "Opened 8 cells: (0,0)=0, (0,1)=2, (1,0)=0, (1,1)=3, (2,0)=0, (2,1)=3, (3,0)=0, (3,1)=2.\n"
        "\n"
        "col:   0 1 2 3 4 5 6\n"
        "row 0: 0 2 ? ? ? ? ?\n"
        "row 1: 0 3 ? ? ? ? ?\n"
        "row 2: 0 3 ? ? ? ? ?\n"
        "row 3: 0 2 ? ? ? ? ?\n"
        "\n"
        "? = hidden, F = flag, 0-8 = mines next to that open cell. Cells are written (row,col).\n"
        "Status: playing. Mines left (mines minus flags): 6 of 6. Safe cells left to open: 14. "
        "Next, call reveal, flag or chord."
    )
    assert agent.do("flag", 0, 2).startswith("Flagged (0,2).")
    assert "flags): 4 of 6" in agent.do("flag", 1, 2)
    assert agent.do("reveal", 0, 3).startswith("Opened 1 cell: (0,3)=2.")
    assert agent.do("chord", 0, 3).startswith("Opened 11 cells:")
    assert agent.do("flag", 0, 2).startswith("Removed the flag from (0,2).")
    assert board_in(agent.do("show_board"))[:2] == ["02*2000", "03#3000"]
    agent.do("reveal", 3, 3)
    assert "You won" in agent.do("reveal", 3, 4)


def test_a_wide_board_names_its_columns_in_every_row(club, agent):
    club.board = ["0" * 21 + "1" + "0" * 8] * 16
    agent.do("new_game", rows=16, cols=30, mines=16)
    assert agent.do("reveal", 0, 0).startswith(
        "Opened 336 cells, within rows 0-15 and columns 0-20."
    )
    lines = agent.do("flag", 12, 21).splitlines()
    heading, row = lines[2], lines[15]
    assert re.findall(r"\d+", heading) == [str(col) for col in range(30)]
    assert row.startswith("row 12: 0 0 0 0 0 |c5: 0 0 0 0 0 |c10:  0")
    assert row.endswith("|c20:  3  F  ?  ?  ? |c25:  ?  ?  ?  ?  ?")
    assert row.index("F") == heading.index("21") + 1


def test_a_wrong_move_says_how_to_correct_it_and_changes_nothing(club, agent):
    for call in [("show_board",), ("hint",), ("review",), *((name, 0, 0) for name in TOOLS[2:5])]:
        assert agent.refused(*call) == "There is no game yet. Call new_game first."
    start(agent)
    agent.do("reveal", 0, 3)
    for cell in [(0, 2), (1, 2), (1, 3)]:
        agent.do("flag", *cell)
    before = games_of(club, agent)
    for call, advice in {
        ("reveal", 4, 0): "Give a row from 0 to 3, and a col from 0 to 6",
        ("flag", 0, -1): "(0,-1) is off the board",
        ("chord", 10**30, 0): "off the board",
        ("reveal", 3, 1): "hidden cells next to this one are (2,2), (3,2)",
        ("flag", 0, 0): "already open and shows 0, so nothing changed. Call flag on a hidden",
        ("reveal", 0, 2): "call flag on it to remove the flag",
        ("chord", 3, 6): "(3,6) is hidden, and chord works only on an open number",
        ("chord", 0, 2): "(0,2) is flagged",
        ("chord", 2, 1): "neighbours are (2,2), (3,2). Flag 2 of them first",
        ("chord", 0, 3): "shows 2 but has 3 flags next to it, at (0,2), (1,2), (1,3)",
        ("chord", 0, 1): "nothing to open",
        ("review",): "The game is not over",
    }.items():
        assert advice in agent.refused(*call)
    assert games_of(club, agent) == before
    lost = agent.do("reveal", 2, 2)
    assert lost.startswith("You hit a mine at (2,2).")
    assert "X = the mine that you hit, M = mine, ! = flag on a safe cell" in lost
    for call in [("hint",), *((name, 3, 6) for name in TOOLS[2:5])]:
        assert agent.refused(*call).startswith("This game is over. You lost. Call review")


def test_arguments_are_read_as_models_send_them(club, agent):
    assert "16 rows, 30 columns" in agent.do("new_game", preset=" Expert", rows=None)
    agent.do("new_game", rows="4", cols=7.0, mines=6, no_guess="false")
    assert "(3,1)=2" in agent.do("reveal", "3", 1.0)
    before = games_of(club, agent)
    for tool, arguments, advice in [
        ("reveal", {"row": 1}, "`col` is missing. Nothing was done. Give one cell in each call"),
        ("reveal", {"row": 1, "column": 2}, "There is no argument `column`"),
        ("reveal", {"row": 0, "col": 2, "action": "flag"}, "There is no argument `action`"),
        *(
            ("flag", {"row": row, "col": 2}, "one whole number")
            for row in (True, 1.5, "B", [1], None)
        ),
        ("show_board", {"game": 1}, "with no arguments"),
        ("new_game", {"seed": 1}, "There is no argument `seed`"),
        ("new_game", {"layout": ["01"]}, "There is no argument `layout`"),
        ("new_game", {"preset": "easy"}, "one of beginner, intermediate, expert"),
        ("new_game", {"no_guess": "maybe"}, "true or false"),
        ("new_game", {"rows": 5}, "needs `rows`, `cols` and `mines` together"),
        ("new_game", {"rows": 2, "cols": 2, "mines": 4}, "at most 3 mines"),
        ("new_game", {"rows": 0, "cols": 200, "mines": 4}, "or more. `cols`: Give 100 or less"),
    ]:
        assert advice in agent.refused(tool, **arguments)
    assert games_of(club, agent) == before


def test_hints_and_reviews_give_coordinates(agent):
    start(agent)
    agent.do("reveal", 0, 3)
    hint = agent.do("hint")
    assert re.match(r"\(\d,\d\) is safe\. The proof uses these listed numbers: .*\(0,3\)=2", hint)
    assert not re.search("highlighted|this cell", hint)
    agent.do("reveal", 0, 2)
    summary, *_, blunder, better = agent.do("review").splitlines()
    assert summary.startswith("You lost through a mistake.")
    assert blunder.startswith("- Your move at (0,2): blunder.")
    assert re.search(r"The \d at \(\d,1\) touches only .*, so \(0,2\) is a mine\.$", blunder)
    assert better == f"  A better move: {hint}"


def test_a_review_explains_only_the_last_mistakes(club, agent):
    # The cell (0,3) is provably safe after the second move, so each later guess is needless.
    club.board = ["0010" + "0010" * 5] * 3
    agent.do("new_game", rows=3, cols=24, mines=18)
    for cell in [(0, 0), (1, 3), (0, 7), (0, 11), (0, 15), (0, 19), (0, 2)]:
        agent.do("reveal", *cell)
    review = agent.do("review")
    assert re.findall(r"Your move at \(0,(\d+)\)", review) == ["15", "19", "2"]
    assert "leaves out 2 earlier mistakes" in review


def test_twin_games_give_the_same_results_and_no_id_or_token(club, connect):
    transcripts = []
    for club.board in TWINS:
        agent = connect()
        start(agent)
        agent.together(
            *[("hint",), ("flag", 0, 4), ("reveal", 0, 4), ("chord", 0, 4), ("chord", 0, 1)],
            *[("flag", 3, 6), ("flag", 3, 6), ("reveal", 9, 9), ("review",), ("hint",)],
            *[("show_board",), ("new_game",)],
        )
        text = "\n".join(agent.transcript)
        assert set("".join(board_in(text))) == set("*#023")
        for secret in [agent.token, *(game["id"][:8] for game in games_of(club, agent))]:
            assert secret not in text
        transcripts.append(agent.transcript)
    assert transcripts[0] == transcripts[1]


def test_a_new_game_resigns_the_unfinished_one_and_reveals_its_start(club, agent):
    start(agent)
    text = agent.do("new_game", no_guess=True)
    assert text.startswith("You gave up the unfinished game.")
    assert "Its starting cell, (4,4), was revealed for you. Opened" in text
    assert board_in(text)[4][4] == "0"
    assert games_of(club, agent)[1]["status"] == "resigned"


def test_a_game_that_was_ended_or_deleted_elsewhere_is_reported(club, agent):
    start(agent)
    path = f"/v1/games/{games_of(club, agent)[0]['id']}"
    ok(club.api.post(f"{path}/resign", json={}, headers=bearer(agent.token)))
    assert "The game was resigned" in agent.refused("reveal", 0, 5)
    ok(club.api.delete(path, headers=bearer(agent.token)), 204)
    assert agent.refused("review") == "The game has been deleted. Call new_game for another."


def test_parallel_calls_are_played_in_order_and_leave_the_protocol_free(club, connect, proxy):
    club.board = TWINS[0]
    agent = connect(url=proxy.url)
    start(agent)
    arrived, released = threading.Event(), threading.Event()
    proxy.script.append(lambda forward: (arrived.set(), released.wait(30), forward())[-1])
    calls = [("flag", 0, 3), ("reveal", 0, 3), ("flag", 0, 3), ("reveal", 0, 3)]
    calls += [("flag", 2, 2)] * 8
    sent = [agent.portal.start_task_soon(agent.send, *call) for call in calls]
    assert arrived.wait(30)
    assert list(agent.tools()) == TOOLS
    assert not any(each.done() for each in sent)
    released.set()
    words = [each.result(30)[1].split()[0] for each in sent]
    assert words == ["Flagged", "(0,3)", "Removed", "Opened", *["Flagged", "Removed"] * 4]


def test_a_lost_reply_plays_no_move_twice(club, connect, proxy):
    club.board = TWINS[0]
    agent = connect(url=proxy.url)
    proxy.lose_reply()
    agent.do("new_game", **SIZE)
    for call, news in [
        (("reveal", 0, 0), "Opened 8 cells"),
        (("flag", 0, 2), "Flagged"),
        (("flag", 0, 2), "Removed"),
    ]:
        proxy.lose_reply()
        assert agent.do(*call).startswith(news)
    assert [(game["version"], game["flags"]) for game in games_of(club, agent)] == [(3, 0)]

    # The client gives up here, although the flag is set. The agent's own repeat must keep it.
    proxy.lose_reply()
    proxy.refuse(503, "unavailable", retry_after="1000")
    assert "may or may not have taken effect" in agent.refused("flag", 0, 2)
    assert agent.do("flag", 0, 2).startswith("Flagged (0,2).")
    assert [(game["version"], game["flags"]) for game in games_of(club, agent)] == [(4, 1)]


def test_repeating_a_flag_that_the_host_gave_up_on_keeps_the_flag(connect, proxy):
    agent = connect(url=proxy.url)
    agent.do("new_game")
    arrived, released = threading.Event(), threading.Event()
    proxy.script.append(lambda forward: (arrived.set(), released.wait(30), forward())[-1])
    call = agent.portal.start_task_soon(agent.send, "flag", 0, 2)
    assert arrived.wait(30)
    call.cancel()
    # This round trip lets the cancellation reach the server.
    agent.tools()
    released.set()
    assert agent.do("flag", 0, 2).startswith("Flagged (0,2).")
