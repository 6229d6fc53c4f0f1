"""These tests cover typed addresses, and servers that are missing, newer, faulty or not ours."""

import socket

import pytest

RUDE = "\x1b]0;title\x07\x9b2J\u202e[bold]Hello[/bold]\r\nthere"
TAMED = "?]0;title??2J?[bold]Hello[/bold] there"


@pytest.fixture
def dead_url():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}"


@pytest.mark.parametrize(
    "url",
    ["", "http://", "ftp://a", "a:port", "a:70000", "http://[", "a b", "a..b", "\udcff", "\x1b[2J"],
)
def test_a_malformed_address_gets_one_line(play, url):
    output = play("", url=url, exit_code=1)
    assert output == "Error: --url needs a web address, like http://localhost:8000.\n"


def test_an_unreachable_server_gets_one_line_without_the_password(play, dead_url):
    [line] = play("1\n", url=dead_url.replace("//", "//me:secret@"), exit_code=1).splitlines()
    assert line.startswith(f"Error: Cannot reach {dead_url} (")


def test_a_local_server_is_reached_past_a_proxy(play, relay, dead_url):
    url = relay.url.replace("http://127.0.0.1", "localhost")
    assert "Mines left" in play("1\n", url=url, http_proxy=dead_url, no_proxy=None, NO_PROXY=None)


def test_another_web_server_gets_one_line(play, relay):
    relay.edits["config"] = lambda _: "<h1>Welcome</h1>"
    [line] = play("1\n", exit_code=1).splitlines()
    assert "does not answer as a Minesweeper service (HTTP 200, text/html)" in line


@pytest.mark.parametrize(
    ("reply", "said"), [(None, "Lost the connection to"), ("Back soon", "cannot be read")]
)
def test_a_server_that_fails_in_mid_game_gets_one_line(play, relay, reply, said):
    relay.edits["moves"] = lambda _: reply
    [line] = play("1\nf 1 1\n1 1\n", exit_code=1).split("Move> \n")[1].splitlines()
    assert said in line


def test_a_game_that_is_gone_leads_back_to_the_menu(play, relay):
    relay.refuse("moves", 404, "game_not_found", "Gone.")
    assert "no longer has this game.\n\n1) Beginner" in play("1\nf 1 1\n")


def test_a_game_that_someone_else_ended_is_drawn_and_announced(play, relay):
    def lose_it(game):
        relay.service.post(f"/v1/games/{game['id']}/reveal", json={"row": 0, "col": 0})
        return game

    relay.edits["games"] = lose_it
    output = play("1\n1 3\n", "100")
    assert output.index("1 | X * * |") < output.index("You hit a mine")


@pytest.mark.slow
def test_a_no_guess_board_that_is_not_found_leads_back_to_the_menu(play, relay):
    relay.refuse("games", 422, "no_guess_unavailable", "None.")
    assert "Try fewer mines or a larger board.\n\n1) Beginner" in play("5\n1\n")
    assert "Try another size or difficulty.\n\n1) Beginner" in play("5\n7\n1\n")


def test_an_unknown_error_is_shown_as_text_and_the_game_goes_on(play, relay):
    relay.refuse("hint", 418, "brand_new", RUDE)
    output = play("1\nh\n1 2\n", "10", colour=True)
    assert f"Move> \n{TAMED}\nMove> " in output
    assert "You win!" in output


def test_a_refusal_at_the_start_is_shown_as_text(play, relay):
    relay.refuse("config", 403, "brand_new", RUDE)
    assert f"({TAMED})" in play("", exit_code=1, colour=True)


@pytest.mark.slow
def test_unknown_techniques_verdicts_fields_and_symbols_are_coped_with(play, relay):
    relay.edits = {
        "games": lambda game: game | {"board": ["\x1bc*\x07"], "weather": "fine"},
        "hint": lambda hint: hint | {"technique": "tea_leaves", "explanation": RUDE},
        "review": lambda review: (
            review
            | {
                "moves": [move | {"verdict": "bold"} for move in review["moves"]],
                "loss": "fated",
            }
        ),
    }
    output = play("1\n1 2\nh\n1 1\n", "1000", colour=True, NO_COLOR="1")
    assert "1 | ? ? * ? |" in output
    assert f"(@). {TAMED}\n" in output
    assert "On that move the risk was 50%." in output


def test_a_loss_is_announced_even_when_the_review_is_refused(play, relay):
    relay.refuse("review", 503, "unavailable", "Busy.")
    assert "You hit a mine and lost.\n\n1) Beginner" in play("1\n1 1\n", "10")


def test_a_move_that_gets_a_503_is_reported_and_the_game_goes_on(play, relay):
    relay.refuse("moves", 503, "unavailable", "Busy.")
    assert "Move> \nBusy.\nMove> " in play("1\nf 1 1\n")
