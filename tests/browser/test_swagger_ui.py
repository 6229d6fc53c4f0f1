"""These tests cover Swagger UI, which is the first page that a new user opens."""

import json
import re

import pytest
from playwright.sync_api import expect

from service.engine.view import NUMBERS, SYMBOLS
from tests.browser.page import PHONE, double_click, hold_key
from tests.support.api import ADMIN_KEY, bearer, ok
from tests.support.replay_files import LOST_GAME


def without_reply_schemas(operation):
    """Returns the operation without the schemas of its replies.

    The statuses stay, and so do the media types, which decide the Accept header.
    """
    responses = {
        status: {"description": "", "content": {media: {} for media in reply.get("content", ())}}
        for status, reply in operation["responses"].items()
    }
    return operation | {"responses": responses}


def cut_down(spec, operation_ids):
    """Returns a spec with only the parts that are needed to send these operations."""
    paths = {}
    for path, methods in spec["paths"].items():
        for method, operation in methods.items():
            if operation["operationId"] in operation_ids:
                paths.setdefault(path, {})[method] = without_reply_schemas(operation)
    schemas, unread = {}, [paths]
    while unread:
        for name in re.findall(r'"#/components/schemas/(.+?)"', json.dumps(unread.pop())):
            if name not in schemas:
                schemas[name] = spec["components"]["schemas"][name]
                unread.append(schemas[name])
    components = spec["components"] | {"schemas": schemas}
    info = spec["info"] | {"description": ""}
    return spec | {"info": info, "tags": [], "paths": paths, "components": components}


@pytest.fixture
def open_docs(service, new_page):
    """Provides a function that opens Swagger UI with only the given operations.

    With the whole spec, each page load and each operation would take seconds.
    """

    def open_with(*operation_ids, **options):
        spec = cut_down(service.read("/openapi.json"), operation_ids)
        page = new_page(**options)
        page.context.route("**/openapi.json", lambda route: route.fulfill(json=spec))
        page.goto(str(service.base_url.join("/docs")))
        return page

    return open_with


def send(page, operation_id, path_id=None, click_count=1):
    """Sends an operation's first example, and returns the status and the body's element."""
    operation = page.locator(f".opblock[id$='-{operation_id}']")
    if "is-open" not in operation.get_attribute("class"):
        operation.locator(".opblock-summary-control").click()
    button = operation.get_by_role("button", name="Execute")
    button.wait_for()
    if path_id:
        operation.get_by_placeholder("id", exact=True).fill(path_id)
    if operation.locator(".opblock-section-request-body").count():
        expect(operation.locator("textarea")).not_to_be_empty()
    button.click(click_count=click_count)
    reply = operation.locator(".live-responses-table .response")
    status = int(reply.locator(".response-col_status").inner_text())
    return status, reply.locator(".highlight-code pre")


def execute(*arguments, **options):
    status, body = send(*arguments, **options)
    return status, json.loads(body.inner_text())


def saved(page):
    return json.dumps(page.context.storage_state())


def authorize(page, **pasted_by_scheme):
    """Fills in the Authorize dialog. An empty value logs out of that scheme."""
    page.locator(".auth-wrapper > .authorize").click()
    for scheme, pasted in pasted_by_scheme.items():
        form = page.locator(".auth-container", has=page.locator(f"h4 code:text-is('{scheme}')"))
        if pasted:
            form.get_by_role("textbox").fill(pasted)
        form.get_by_text("Authorize" if pasted else "Logout", exact=True).click()
    page.locator(".close-modal").click()


@pytest.mark.full_only
def test_a_game_is_played_in_swagger_ui_with_no_request_to_another_origin(service, new_page):
    page = new_page()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    home = str(service.base_url.join("/"))
    page.goto(home)

    introduction = page.locator(".information-container")
    expect(introduction).to_contain_text("board.txt")
    legend = set(SYMBOLS) - set(NUMBERS[1:-1])
    assert legend <= set(introduction.locator("li code").all_inner_texts())

    # This link is the first step in the introduction.
    page.get_by_role("link", name="Create a game").first.click()
    expect(page.locator(".opblock.is-open")).to_have_id("operations-Games-createGame")
    status, created = execute(page, "createGame")
    assert (status, created["status"]) == (201, "ready")
    status, played = execute(page, "reveal", created["id"])
    assert (status, played["version"]) == (200, 1)
    assert played["changed"]
    assert service.read(f"/v1/games/{created['id']}")["board"] == played["board"]

    assert f"{home}openapi.json" in requested
    assert [url for url in requested if not url.startswith((home, f"blob:{home}"))] == []


@pytest.mark.full_only
def test_a_token_is_kept_over_a_reload_until_logout_but_the_admin_key_is_not(service, open_docs):
    page = open_docs("createGame", "adminListPlayers")
    player = service.player()
    authorize(page, bearer=player["token"], adminKey=ADMIN_KEY)
    page.reload()
    assert execute(page, "createGame")[1]["player_id"] == player["id"]
    assert ADMIN_KEY not in saved(page)
    status, problem = execute(page, "adminListPlayers")
    assert status == 401
    assert "`adminKey` under Authorize" in problem["detail"]

    authorize(page, bearer="")
    page.reload()
    page.locator(".auth-wrapper > .authorize.unlocked").wait_for()
    assert player["token"] not in saved(page)


@pytest.mark.full_only
def test_a_replay_file_is_uploaded(service, open_docs):
    page = open_docs("importReplay")
    page.locator(".opblock-summary-control").click()
    page.locator("tr[data-param-name=format] select").select_option("evf")
    file = {"name": "game.evf", "mimeType": "", "buffer": LOST_GAME}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Execute").click()
    game = json.loads(page.locator(".live-responses-table .highlight-code pre").inner_text())
    assert (game["status"], game["unranked_reason"]) == ("lost", "imported")
    assert service.read(f"/v1/games/{game['id']}") == game


def test_a_token_pasted_straight_after_authorize_is_the_players(service, open_docs):
    page = open_docs("createGame")
    player = service.player()
    page.locator(".auth-wrapper > .authorize").click()
    expect(page.locator(".auth-container input:focus")).to_have_count(1)
    # Autocomplete must be off, or the browser's form history would keep the admin key.
    expect(page.locator(".auth-container input[autocomplete=off]")).to_have_count(2)
    page.keyboard.insert_text(player["token"])
    page.keyboard.press("Enter")
    page.reload()
    assert execute(page, "createGame")[1]["player_id"] == player["id"]


@pytest.mark.full_only
@pytest.mark.parametrize("gesture", ["double click", "held key"])
def test_authorize_does_not_go_on_to_log_out(service, open_docs, gesture):
    page, token = open_docs("createGame"), service.player()["token"]
    form = page.locator(".auth-container", has=page.locator("h4 code:text-is('bearer')"))
    double_click(page, page.locator(".auth-wrapper > .authorize"), until=form.wait_for)
    form.get_by_role("textbox").fill(token)
    button, logout = (form.get_by_text(name, exact=True) for name in ("Authorize", "Logout"))
    if gesture == "double click":
        double_click(page, button, until=logout.hover)
    else:
        button.focus()
        hold_key(page, "Enter", until=logout.focus)
    expect(logout).to_be_visible()
    assert token in saved(page)


@pytest.mark.full_only
def test_a_sign_up_authorizes_the_page_once_even_by_a_double_click(service, open_docs):
    page = open_docs("createPlayer", "createGame")
    _, player = execute(page, "createPlayer", click_count=2)
    assert execute(page, "createGame")[1]["player_id"] == player["id"]
    assert len(ok(service.admin("GET", "/players"))["items"]) == 1

    page.reload()
    told = []
    page.on("dialog", lambda dialog: (told.append(dialog.message), dialog.accept()))
    assert execute(page, "createPlayer")[1]["id"] != player["id"]
    assert "the token that it had" in told[0]
    assert player["token"] in saved(page)


@pytest.mark.full_only
def test_an_older_tab_neither_erases_the_token_nor_brings_it_back(service, open_docs):
    page = open_docs("createGame")
    older = page.context.new_page()
    older.goto(page.url)
    token = service.player()["token"]
    authorize(page, bearer=token)
    authorize(older, adminKey=ADMIN_KEY)
    assert token in saved(page)

    authorize(page, bearer="")
    authorize(older, adminKey="")
    assert token not in saved(page)
    assert execute(older, "createGame")[1]["player_id"] is None


@pytest.mark.full_only
def test_the_admin_key_is_not_saved_from_the_players_box(open_docs):
    page = open_docs("createGame")
    authorize(page, bearer=ADMIN_KEY)
    assert execute(page, "createGame")[0] == 401
    assert ADMIN_KEY not in saved(page)


@pytest.mark.full_only
def test_a_deleted_player_and_a_challenges_id_are_told_how_to_go_on(service, open_docs):
    page = open_docs("createGame", "createPlayer", "getGame", "getDailyChallenge")
    _, problem = execute(page, "getGame", service.daily().id)
    assert "enter the challenge" in problem["detail"]
    daily = page.locator(".opblock[id$='-getDailyChallenge']")
    daily.locator(".opblock-summary-control").click()
    expect(daily).to_contain_text("Enter a challenge")

    token = service.player()["token"]
    authorize(page, bearer=token)
    ok(service.delete("/v1/players/me", headers=bearer(token)), 204)
    page.reload()
    assert "Logout under Authorize" in execute(page, "createGame")[1]["detail"]
    assert execute(page, "createPlayer")[1]["token"] in saved(page)


@pytest.mark.full_only
def test_an_expert_board_and_its_odds_keep_their_rows_on_a_phone(service, open_docs):
    page = open_docs("getBoardText", "analyzeGame", **PHONE)
    game = service.game(preset="expert", seed=1, first_click="opening")
    game.do("reveal", 8, 8)
    for operation_id in ("getBoardText", "analyzeGame"):
        _, body = send(page, operation_id, game.id)
        expect(body.locator("code")).to_have_css("white-space", "pre")
        whole, seen = body.evaluate("box => [box.scrollWidth, box.clientWidth]")
        assert whole > seen > 250
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    shown = json.loads(body.inner_text())["probabilities"]
    exact = ok(service.post(f"{game.path}/analysis"))["probabilities"]
    assert shown == [pytest.approx(row, abs=0.01) for row in exact]
    assert sum(line.count(",") >= 29 for line in body.inner_text().splitlines()) == 16


def test_the_spec_leads_to_routes_that_exist_and_gives_its_advice(service):
    spec = service.read("/openapi.json")
    operations = {
        f"{each['tags'][0]}/{each['operationId']}": each.get("description", "")
        for methods in spec["paths"].values()
        for each in methods.values()
    }
    linked = re.findall(r"\]\(#/(.+?)\)", spec["info"]["description"])
    assert linked
    assert set(linked) <= operations.keys()
    advice = [text for text in operations.values() if "EventSource" in text]
    assert advice
    assert all(
        "does not reconnect after a 429 or a 503" in " ".join(text.split()) for text in advice
    )
    assert any("EVF" in text and "Metasweeper" in text for text in operations.values())


@pytest.mark.full_only
def test_a_board_is_in_one_colour_and_an_answer_comes_before_the_long_lists(service, open_docs):
    page = open_docs("getBoardText", "analyzeGame", "reviewGame")
    game = service.game("0100/0001/1000")
    for action, row, col in [("reveal", 0, 0), ("flag", 0, 1), ("flag", 1, 0), ("flag", 2, 0)]:
        game.do(action, row, col)
    _, body = send(page, "getBoardText", game.id)
    assert body.text_content() == service.get(f"{game.path}/board.txt").text
    colours = body.locator("code, code *").evaluate_all(
        "parts => parts.map(part => getComputedStyle(part).color)"
    )
    assert len(set(colours)) == 1

    game = service.game("0100/0001/1000")
    game.do("reveal", 0, 0)
    assert list(execute(page, "analyzeGame", game.id)[1])[:3] == ["safe", "mines", "probabilities"]
    game.do("reveal", 0, 1)
    assert list(execute(page, "reviewGame", game.id)[1])[-1] == "moves"


@pytest.mark.full_only
def test_what_is_pasted_with_too_much_works_or_names_the_cause(service, open_docs):
    page = open_docs("createGame", "adminListPlayers", "reveal", "getPlayer")
    player = service.player()
    authorize(page, bearer=f"Bearer {player['token']}", adminKey=f"Bearer \u201c{ADMIN_KEY}\u201d ")
    _, game = execute(page, "createGame")
    assert game["player_id"] == player["id"]
    assert execute(page, "adminListPlayers")[0] == 200
    assert "a quotation mark" in execute(page, "reveal", f'"{game["id"]}"')[1]["detail"]
    assert "a space" in execute(page, "getPlayer", f"{player['id']} ")[1]["detail"]
