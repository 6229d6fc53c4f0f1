"""These tests cover tournaments in the example page. Each window is one player."""

import datetime as dt
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.page import (
    PHONE,
    STILL,
    as_player,
    cell,
    double_click,
    expect_chinese,
    expect_no_fault,
    expect_no_message,
    expect_status,
    hold_key,
    lose_the_reply,
    press,
    query_of,
    stored_token,
)
from tests.support.api import RemoteTournament, ok
from tests.support.club import DAY_MS, Club

# These cells are on the board that a `Club` gives to every game.
FIRST, LAST, MINE = (0, 0), (0, 8), (0, 4)
DEALS = "**/v1/tournaments/*/games"


@pytest.fixture
def service(start_api, sqlite_url):
    return start_api(sqlite_url, max_human_speed=15)


@pytest.fixture
def club(service, monkeypatch):
    return Club(service, monkeypatch)


@pytest.fixture
def create(service, club):
    return lambda **fields: service.tournament(club.join(), **fields)


@pytest.fixture
def entrant(service, open_screen):
    """Provides a function that enters a player called Ada, and opens the tournament as her."""

    def enter(tournament, **options):
        ada = service.player(name="Ada")
        tournament.enter(ada["token"])
        page = open_screen(f"tournament={tournament.id}", as_player(service, ada), **options)
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    return enter


def open_cell(page, row, col):
    button = page.locator("tr").nth(row).locator("button").nth(col)
    button.click()
    expect(button).not_to_have_attribute("data-symbol", "*")


def play(page, club, button, last=LAST, ms=2_000):
    press(page, button)
    expect(page.locator(".game.ready")).to_be_visible()
    open_cell(page, *FIRST)
    club.now += ms
    open_cell(page, *last)


def refresh(page):
    """Makes the page read the tournament now, as it does when its tab is shown again."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def expect_standings(page, *rows):
    expect(page.locator(".standings li")).to_have_text(list(rows))


def expect_no_button(page, name):
    expect(page.get_by_role("button", name=re.compile(name))).to_have_count(0)


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_bytes().decode()


def tournament_in(page, service):
    page.wait_for_url(re.compile("tournament="))
    [found] = query_of(page.url)["tournament"]
    created = service.read(f"/v1/tournaments/{found}")
    return RemoteTournament(service, created, stored_token(page, service))


def test_two_windows_enter_by_their_links_play_it_out_and_see_the_standings(
    service, club, open_screen, new_page
):
    ada = open_screen("tournaments=me", **STILL)
    ada.get_by_label("Title").fill("周末")
    ada.get_by_label("Boards for each player").fill("2")
    ada.get_by_text("More options").click()
    ada.get_by_label("Seats").fill("2")
    expect_no_fault(ada)
    press(ada, "Create")
    tournament = tournament_in(ada, service)
    ada.reload()
    links = downloaded(ada, "Save all links").split()
    expect(ada.get_by_text("link from the host")).to_be_hidden()

    wang = new_page(locale="zh-CN", **PHONE, **STILL)
    wang.goto(links[1])
    wang.get_by_label("名次表上的昵称").fill("小王")
    expect_chinese(wang)
    expect_no_fault(wang)
    ada.goto(links[0])
    ada.get_by_label("Your name in the standings").fill("阿达")
    assert (tournament.read()["entrants"], stored_token(wang, service)) == (0, None)
    press(ada, "Enter the tournament")
    press(wang, "报名参赛")

    play(ada, club, "Play board 1 of 2")
    expect(ada.locator("#detail")).to_have_text("Board 1 of 2. This win counts.")
    assert "#" not in ada.url
    play(ada, club, "Play board 2 of 2", MINE)
    expect(ada.locator("#all-played")).to_have_text("You have played all your boards.")
    for number in (1, 2):
        play(wang, club, f"开始第 {number} 盘", ms=3_000)
        expect(wang.locator("#detail")).to_contain_text("胜局已计入")
    expect_standings(
        wang,
        re.compile(r"1小王.你.已玩\s2/2\s盘 · 6.00\s秒 · 胜率\s100%2 胜"),
        re.compile(r"2阿达已玩\s2/2\s盘 · 2.00\s秒 · 胜率\s50%1 胜"),
    )
    expect_chinese(wang)
    assert wang.evaluate("document.documentElement.scrollWidth") == 320
    expect_no_fault(ada)

    ada.once("dialog", lambda dialog: dialog.accept())
    press(ada, "Close the tournament")
    expect(ada.locator("#schedule")).to_have_text("Closed. The ranks are final.")
    expect(ada.locator("[data-symbol=M]").first).to_be_visible()
    expect(ada.locator("#spoken")).to_have_text("Row 1, column 5: exploded mine.")
    expect_standings(
        ada,
        "1小王2 of 2 played · 6.00 s · 100% won2 wins",
        "2阿达 (you)2 of 2 played · 2.00 s · 50% won1 win",
    )
    assert (
        downloaded(ada, "CSV") == service.get(f"{tournament.path}/standings.csv").content.decode()
    )
    press(wang, "锦标赛")
    expect(wang.locator(".tournaments li")).to_contain_text("周末已结束")
    expect_chinese(wang)
    expect_no_fault(wang)


@pytest.mark.full_only
def test_the_form_sends_every_option_once_and_points_at_a_wrong_one(service, club, open_screen):
    page = open_screen("tournaments=me", timezone_id="Asia/Shanghai")
    page.get_by_label("Title").fill("<b>Cup</b>")
    page.locator("form").get_by_label("Size").select_option("Intermediate")
    page.get_by_label("Open for").select_option("2 days")
    page.get_by_text("More options").click()
    page.get_by_label("Wins that count").fill("3")
    page.get_by_label("Starts at").fill("2027-01-01T09:30")
    for box in ("The same boards", "No-guess", "Bots"):
        page.get_by_label(box).check()
    page.get_by_text("More options").click()
    press(page, "Create")
    expect(page.get_by_label("Seats")).to_be_focused()
    page.keyboard.type("4")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("This time is in the past.")

    page.get_by_label("Starts at").fill("2027-01-20T09:30")
    page.route("**/v1/tournaments", lose_the_reply, times=1)
    page.get_by_role("button", name="Create").dblclick()
    tournament = tournament_in(page, service)
    wanted = {
        "name": "<b>Cup</b>", "preset": "intermediate", "boards": 10, "counted": 3, "seats": 4,
        "same_boards": True, "no_guess": True, "bots": True,
    }  # fmt: skip
    assert {name: tournament.created[name] for name in wanted} == wanted
    times = [tournament.created[name][:16] for name in ("opens_at", "closes_at")]
    assert times == ["2027-01-20T01:30", "2027-01-22T01:30"]
    expect(page.get_by_role("heading", name="<b>Cup</b>")).to_be_visible()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy all links")
    expect(page.locator("#copied")).to_have_text("Copied 4 links.")
    links = page.evaluate("navigator.clipboard.readText()").split()
    page.get_by_label("Seat", exact=True).select_option("Seat 3")
    press(page, "Copy the link")
    expect(page.locator("#copied")).to_contain_text("seat 3")
    assert page.evaluate("navigator.clipboard.readText()") == links[2]
    for link in links:
        tournament.enter(club.join(), code=link.partition("#invitation=")[2])

    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Close the tournament")
    press(page, "Tournaments")
    expect(page.locator(".tournaments li")).to_have_text([re.compile("^<b>Cup</b>Not started")])


@pytest.mark.full_only
def test_a_used_a_wrong_and_a_missing_code_and_a_missing_tournament(
    service, club, create, open_screen
):
    tournament = create(seats=2)
    used, free = tournament.created["invitations"]
    tournament.enter(club.join(), code=used)
    page = open_screen(f"tournament={tournament.id}")
    address = page.url
    expect(page.get_by_text("you need your own link")).to_be_visible()
    expect_no_button(page, "Enter")
    for code in (used, free[:-1]):
        page.goto(f"{address}#invitation={code}")
        press(page, "Enter the tournament")
        expect(page.get_by_role("alert")).to_contain_text("wrong, or another player has used it")
        press(page, "Dismiss")

    page.goto(f"{address}#invitation={free}")
    page.route("**/entrants", lose_the_reply, times=1)
    press(page, "Enter the tournament")
    expect(page.get_by_role("button", name="Play board 1 of 10")).to_be_focused()
    expect_no_message(page)
    assert page.url == address

    host = {"token": tournament.host_token}
    elsewhere = open_screen(f"tournament={tournament.id}", as_player(service, host))
    expect(elsewhere.get_by_label("You are the host")).to_contain_text("given only once")
    page.goto(address[:-1])
    expect(page.get_by_role("alert")).to_contain_text("This tournament does not exist.")


@pytest.mark.full_only
def test_the_countdown_follows_the_server_and_deals_nothing(club, create, entrant):
    opens_at = dt.datetime.fromtimestamp((club.now + 3.5 * DAY_MS + 600_000) / 1000, dt.UTC)
    tournament = create(opens_at=opens_at.isoformat())
    page = entrant(tournament, **STILL)
    expect(page.locator("#schedule")).to_have_text("You have entered. Starts in 3 days 12 h.")
    expect_no_button(page, "Play board")
    expect_no_fault(page)
    club.now += 4 * DAY_MS
    expect(page.get_by_role("button", name="Play board 1 of 10")).to_be_visible()
    assert tournament.table("dealt") == [(0,)]


@pytest.mark.full_only
def test_a_board_is_dealt_only_on_request_survives_a_reload_and_can_be_given_up(
    service, create, entrant
):
    tournament = create(boards=3)
    page = entrant(tournament)
    page.route(DEALS, lose_the_reply, times=1)
    page.get_by_role("button", name="Play board 1 of 3").focus()
    hold_key(page, "Enter", until=lambda: expect(cell(page, *FIRST)).to_be_focused())
    expect_status(page, "Pick a cell")
    page.keyboard.press("Enter")
    expect_status(page, "Playing")

    [game] = tournament.deal(stored_token(page, service))
    page.goto(page.url.replace(f"tournament={tournament.id}", f"game={game.id}"))
    expect(page.locator("#detail")).to_have_text("Board 1 of 3")
    expect_status(page, "Playing")
    assert game.id not in page.url
    expect_no_button(page, "Hint|Pause|Play board")

    following = page.get_by_role("button", name="Play board 2 of 3")
    double_click(page, page.get_by_role("button", name="Give up"), until=following.hover)
    expect_status(page, "Resigned")
    expect_no_button(page, "Review|Take back|Play again|Give up")
    page.reload()
    expect(following).to_be_visible()
    assert tournament.table("dealt", "finished", "won") == [(1, 1, 0)]


@pytest.mark.full_only
@pytest.mark.parametrize("closer", ["host", "clock"])
def test_a_win_that_is_too_fast_or_too_late_is_not_called_a_win(club, create, entrant, closer):
    tournament = create()
    page = entrant(tournament)
    play(page, club, "Play board 1", ms=1)
    expect_status(page, "Win not counted")
    reason = "Board 1 of 10: it was faster than a person can play."
    expect(page.locator("#detail")).to_have_text(reason)
    page.reload()
    expect(page.locator("#detail")).to_have_text(reason)
    play(page, club, "Play board 2")
    expect_status(page, "You won")

    press(page, "Play board 3")
    expect_status(page, "Pick a cell")
    open_cell(page, *FIRST)
    club.now += 5_000 if closer == "host" else DAY_MS
    if closer == "host":
        tournament.close()
    else:
        expect(page.locator("#detail")).to_have_text("Closed. A win no longer counts.")
    open_cell(page, *LAST)
    expect_status(page, "Win not counted")
    expect(page.locator("#detail")).to_contain_text("closed before this win was saved")
    expect_standings(page, "1Ada (you)3 of 10 played · 2.00 s · 33% won1 win")
    expect_no_button(page, "Play board")


@pytest.mark.full_only
def test_a_win_that_a_program_helped_with_says_so(service, club, create, entrant):
    tournament = create()
    page = entrant(tournament, locale="zh-CN")
    press(page, "开始第 1 盘")
    expect(page.locator(".game.ready")).to_be_visible()
    [game] = tournament.deal(stored_token(page, service))
    ok(service.bulk((game.id, [("reveal", 0, 0)]), token=stored_token(page, service)))
    club.now += 5_000
    open_cell(page, *LAST)
    expect_status(page, "胜局未计入")
    expect(page.locator("#detail")).to_contain_text("部分操作由程序发出。")


@pytest.mark.full_only
def test_a_deal_that_is_refused_says_why(start_api, tmp_path, open_screen):
    limited = start_api(f"sqlite:///{tmp_path}/limited.db", rate_limits=True, games_per_minute=1)
    tournament = limited.tournament(limited.player()["token"])
    page = open_screen(f"tournament={tournament.id}", api=limited.base_url)
    press(page, "Enter the tournament")
    press(page, "Play board 1")
    expect(page.get_by_role("alert")).to_contain_text("Wait a minute")

    page.route(DEALS, lambda route: (tournament.close(), route.continue_()))
    press(page, "Play board 1")
    expect(page.get_by_role("alert")).to_have_text("This tournament has closed.")
    expect_no_button(page, "Play board")
    page.close()


@pytest.mark.full_only
def test_the_standings_keep_the_own_row_and_are_polled_only_while_visible(club, create, entrant):
    tournament = create()
    for number in range(24):
        tournament.enter(club.join(f"<b>{number}</b>"))
    page = entrant(tournament)
    rows = page.locator(".standings li")
    expect(rows).to_have_count(21)
    expect(rows.first).to_contain_text("<b>0</b>")
    expect(rows.last).to_have_text("25Ada (you)0 of 10 played0 wins")
    press(page, "Show more")
    expect(rows).to_have_count(25)
    tournament.enter(club.join())
    expect(rows).to_have_count(26)

    page.route("**/standings?*", lambda route: route.fulfill(status=500, json={}))
    expect(page.get_by_text("may be out of date")).to_be_visible()
    page.unroute_all()
    refresh(page)
    expect(page.get_by_text("26 players")).to_be_visible()

    page.clock.install()
    page.add_init_script("Object.defineProperty(document, 'hidden', { get: () => !window.shown })")
    page.reload()
    expect(page.get_by_text("26 players")).to_be_visible()
    asked = []
    page.on("request", lambda sent: asked.append(urlsplit(sent.url).path))
    page.clock.run_for(10_000)
    page.evaluate("window.shown = true")
    assert asked == []
    with page.expect_request("**/standings?*"):
        refresh(page)


@pytest.mark.full_only
def test_the_close_offers_a_review_of_each_finished_game(create, entrant):
    tournament = create(boards=2)
    page = entrant(tournament, **STILL)
    press(page, "Play board 1")
    cell(page, *FIRST).click()
    cell(page, *MINE).click()
    press(page, "Play board 2")
    expect_status(page, "Pick a cell")
    games = page.get_by_role("region", name="Review your games")
    expect(games).to_be_hidden()
    tournament.close()
    expect(games.get_by_role("listitem")).to_have_text(
        ["Board 2 of 2Not finished", "Board 1 of 2Lost"]
    )
    expect_no_fault(page)
    games.get_by_role("link").click()
    expect(page.get_by_role("status")).to_contain_text("Move 2 of 2")
