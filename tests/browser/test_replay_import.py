"""These tests import replay files in the example page, by a drop and with the file button."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page import (
    LAYOUT,
    PHONE,
    STILL,
    as_player,
    cell,
    expect_board,
    expect_chinese,
    expect_no_fault,
    expect_status,
    lose_the_reply,
    marked,
    press,
    query_of,
)
from tests.support.arena import click
from tests.support.server import wait_for

UPLOADS = "**/v1/replays?*"
LAST_MOVE = "Move 2 of 2: Blunder"


@pytest.fixture
def replay(service, tmp_path):
    """Returns the path of a lost game's EVF file, as the service exports it."""
    game = service.game("01010/00000/00000")
    game.do("reveal", 2, 2)
    game.do("reveal", 0, 1)
    path = tmp_path / "输了.EVF"
    path.write_bytes(service.get(f"{game.path}/replay.evf").content)
    return path


@pytest.fixture
def player(service):
    return service.player()


@pytest.fixture
def page(service, player, visit):
    """Returns a page with a game that has not started."""
    page = visit(service.game(LAYOUT).id, as_player(service, player), **STILL)
    expect_status(page, "Pick a cell")
    return page


def drag(page, paths, *steps):
    """Sends the browser the same input as the system does when files are dragged over a window."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for step in steps:
        session.send("Input.dispatchDragEvent", {"type": step, "x": 20, "y": 300, "data": data})


def drop(page, *paths):
    drag(page, paths, "dragEnter", "dragOver", "drop")


def choose(page, path, button="Import"):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button, exact=True).press("Enter")
    chooser.value.set_files(path)


def imported_games(service, player):
    games = service.read("/v1/players/me/games", player["token"])["items"]
    return [game["id"] for game in games if game["unranked_reason"] == "imported"]


@pytest.mark.parametrize("send", [drop, pytest.param(choose, marks=pytest.mark.full_only)])
def test_import_a_lost_game_read_why_it_was_lost_and_practise(service, player, page, replay, send):
    send(page, replay)
    expect_status(page, LAST_MOVE)
    [game] = imported_games(service, player)
    assert query_of(page.url)["review"] == [game]
    page.reload()
    why = service.read(f"/v1/games/{game}/review")["moves"][-1]["explanation"]
    expect(page.locator("#verdict")).to_have_text(f"Opened row 1, column 2 (the dot). {why}")
    expect(marked(page, "proof")).to_have_text(["2", "1"])

    press(page, "Practise this position")
    expect_status(page, "1-2-1 · 2 mines left")
    expect_board(page, "*****/11211/00000")
    cell(page, 0, 2).click()
    expect_status(page, "Right!")


@pytest.mark.full_only
def test_a_file_that_cannot_be_a_replay_is_refused_without_an_upload(page, replay, tmp_path):
    address, uploads = page.url, []
    page.on("request", lambda request: "/replays" in request.url and uploads.append(request))
    (tmp_path / "<b>notes.txt").write_text("notes")
    (tmp_path / "empty.avf").touch()
    (tmp_path / "huge.rmv").write_bytes(bytes(2 * 2**20 + 1))
    (tmp_path / "folder.mvf").mkdir()
    for names, words in [
        (["<b>notes.txt"], "“<b>notes.txt” is not a replay. A replay's name ends in .avf, .evf"),
        (["empty.avf"], "“empty.avf” is empty."),
        (["huge.rmv"], "“huge.rmv” is too large. The limit for a replay is 2 MiB."),
        # The size of a folder depends on the file system.
        (["folder.mvf"], re.compile("could not open “folder.mvf”|“folder.mvf” is empty")),
        ([replay.name, "empty.avf"], "Import one replay at a time."),
    ]:
        drop(page, *(tmp_path / name for name in names))
        expect(page.get_by_role("alert")).to_contain_text(words)
        expect(page.get_by_role("progressbar")).to_be_hidden()
    assert (page.url, uploads, len(page.context.pages)) == (address, [], 1)


@pytest.mark.full_only
def test_the_service_says_why_a_file_is_unreadable_and_it_can_be_chosen_again(page, replay):
    whole = replay.read_bytes()
    replay.write_bytes(whole[:20])
    choose(page, replay)
    expect(page.get_by_role("alert")).to_contain_text("cannot be read as an EVF replay")
    replay.write_bytes(whole)
    choose(page, replay)
    expect_status(page, LAST_MOVE)


@pytest.mark.full_only
def test_a_second_drop_and_a_lost_reply_still_make_one_game(service, player, page, replay):
    held = []
    page.route(UPLOADS, lambda route: held.append(route), times=1)
    with page.expect_request(UPLOADS):
        drop(page, replay)
    expect(page.get_by_role("progressbar")).to_have_accessible_name("Importing “输了.EVF”…")
    drop(page, replay)
    expect(page.get_by_role("alert")).to_have_text("Import one replay at a time.")
    expect_no_fault(page)
    lose_the_reply(held[0])
    expect_status(page, LAST_MOVE)
    assert len(imported_games(service, player)) == 1


@pytest.mark.full_only
def test_an_import_can_be_cancelled_while_the_service_is_away(page, replay):
    page.route(UPLOADS, lambda route: route.abort())
    drop(page, replay)
    press(page, "Cancel the import")
    expect(page.locator("#messages")).to_have_text("", use_inner_text=True)
    page.unroute(UPLOADS)
    drop(page, replay)
    expect_status(page, LAST_MOVE)


@pytest.mark.full_only
def test_a_game_that_starts_during_the_upload_stays_on_the_screen(service, player, page, replay):
    held = []
    page.route(UPLOADS, lambda route: held.append(route), times=1)
    with page.expect_request(UPLOADS):
        drop(page, replay)
    cell(page, 0, 0).click()
    expect_status(page, "Playing")
    held[0].continue_()
    link = page.get_by_role("link", name="Open its review in a new tab")
    expect(link).to_be_visible()
    expect_no_fault(page)
    press(page, "Dismiss")
    drop(page, replay)
    with page.context.expect_page() as opened:
        link.click()
    expect_status(opened.value, LAST_MOVE)
    expect_status(page, "Playing")
    assert len(imported_games(service, player)) == 1


@pytest.mark.full_only
@pytest.mark.usefixtures("known_boards")
def test_a_drop_leaves_neither_a_lobby_nor_the_queue_nor_a_match(service, page, replay):
    def drop_and_stay():
        address = page.url
        # The browser announces a navigation at once, although the URL changes only later.
        page.evaluate("() => { navigation.onnavigate = () => (window.isLeaving = true) }")
        drop(page, replay)
        expect(page.get_by_role("link", name="Open its review")).to_be_visible()
        press(page, "Dismiss")
        assert (page.url, page.evaluate("window.isLeaving")) == (address, None)

    press(page, "New race")
    expect(page.locator(".own")).to_be_visible()
    drop_and_stay()
    press(page, "Find an opponent")
    expect_status(page, "Looking for an opponent…")
    drop_and_stay()
    rival = service.player()["token"]
    wait_for(lambda: service.queue(rival)["challenge_id"])
    expect_status(page, "Playing")
    drop_and_stay()
    click(service.match(rival).game_of(rival))
    expect(page.locator("#detail")).to_contain_text("2 left")


@pytest.mark.full_only
def test_the_page_invites_a_drop_only_while_a_file_is_over_it(page, replay):
    invitation = page.get_by_text("Drop a replay to review it")
    drag(page, [replay], "dragEnter", "dragOver")
    expect(invitation).to_be_visible()
    expect_no_fault(page)
    page.locator("body").dispatch_event("dragleave")
    expect(invitation).to_be_hidden()


@pytest.mark.full_only
def test_a_chinese_player_imports_on_a_phone(service, visit, replay, tmp_path):
    page = visit(service.game(LAYOUT).id, locale="zh-CN", **PHONE, **STILL)
    (tmp_path / "照片").write_text("photo")
    choose(page, tmp_path / "照片", "导入录像")
    expect(page.get_by_role("alert")).to_contain_text("不是录像文件")
    expect_chinese(page)
    choose(page, replay, "导入录像")
    expect(page.locator("#verdict")).to_contain_text("是雷")
    for _ in range(2):
        expect(page.locator("#verdict")).to_be_in_viewport(ratio=0.99)
        expect_chinese(page)
        expect_no_fault(page)
        press(page, "更好的一步")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
