"""These tests cover races and the daily in the example page.

Each window has its own browser context, so it is a separate player.
"""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from service.engine.layout import Layout
from service.runtime import clock
from tests.browser.page import (
    PHONE,
    actions,
    cell,
    expect_no_message,
    expect_status,
    press,
    query_of,
    stored_token,
)
from tests.support.api import RemoteChallenge, RemoteGame, bearer, ok
from tests.support.bad_network import bad_network

# The start cell opens everything to the right of the mines, and leaves eight safe cells in the
# first column.
BOARD = ["010000000"] * 8 + ["110000000"]
SAFE_ROWS = range(8)
MINE = (0, 1)


@pytest.fixture
def service(start_api, sqlite_url, monkeypatch):
    async def lay_board(*_):
        return Layout.of(BOARD)

    monkeypatch.setattr("service.features.challenges.service.lay_board", lay_board)
    return start_api(sqlite_url, rate_limits=False)


@pytest.fixture(autouse=True)
def skip_seconds(monkeypatch):
    """Provides a function that moves the server's clock forward.

    The clock starts at noon, so that no daily closes during a test.
    """
    real_ms, day_ms = clock.now_ms, 86_400_000
    offset_ms = day_ms // 2 - real_ms() % day_ms

    def skip(seconds):
        nonlocal offset_ms
        offset_ms += 1000 * seconds

    monkeypatch.setattr(clock, "now_ms", lambda: real_ms() + offset_ms)
    return skip


@pytest.fixture
def race(service):
    return service.challenge(service.player(name="Host")["token"], kind="race")


@pytest.fixture
def follow_link(open_screen):
    return lambda challenge_id, *more, **options: open_screen(
        f"challenge={challenge_id}", *more, **options
    )


def take_name(page, name):
    page.get_by_label("Name").fill(name)
    press(page, "Save name")


def expect_standings(page, *patterns):
    expect(page.get_by_role("listitem")).to_have_text([re.compile(each) for each in patterns])


def open_cells(page, rows):
    for row in rows:
        cell(page, row, 0).click()


def game_of(page, service, challenge):
    token = stored_token(page, service)
    game_id = challenge.read(token)["game_id"]
    return RemoteGame(service, service.read(f"/v1/games/{game_id}"), token)


def win(game):
    game.do("reveal", 4, 4)
    for row in SAFE_ROWS:
        game.do("reveal", row, 0)


@pytest.mark.full_only
def test_two_windows_race_to_the_end_and_each_sees_the_others_progress(service, visit, new_page):
    with bad_network(service.base_url, seed=1, cut_share=1 / 20) as network:
        ada = visit(api=network.url)
        expect_status(ada, "Pick a cell")
        press(ada, "New race")
        take_name(ada, "Ada")
        expect_standings(ada, r"Ada \(you\)Ready")
        link = ada.get_by_label("Send this link").input_value()
        bob = new_page(**PHONE)
        bob.goto(link)
        take_name(bob, "<b>Bob</b>")
        expect_standings(ada, "Ada", "<b>Bob</b>Ready")
        expect_standings(bob, "AdaReady", r"<b>Bob</b> \(you\)Ready")
        expect(bob.get_by_role("button", name="Start the race")).to_be_hidden()

        press(ada, "Start the race")
        for page in (ada, bob):
            expect_status(page, "Playing")
        open_cells(ada, SAFE_ROWS[:3])
        expect_standings(bob, "Ada5 left", "Bob.*8 left")
        open_cells(bob, SAFE_ROWS[:6])
        expect_standings(ada, "Ada.*5 left", "Bob.*2 left")
        open_cells(bob, SAFE_ROWS[6:])
        expect_standings(ada, r"^1<b>Bob</b>\d+\.\d\d s$", "Ada.*5 left")
        open_cells(ada, SAFE_ROWS[3:])

        expect_status(bob, "You won")
        expect_status(ada, "Rank 2")
        for page in (ada, bob):
            expect_standings(page, r"^1<b>Bob.* s$", r"^2Ada.* s$")
            expect(page.locator("#schedule")).to_contain_text("Closed")
            expect_no_message(page)
            assert page.url == link
    assert query_of(link).keys() == {"api", "challenge"}
    assert bob.evaluate("document.documentElement.scrollWidth") == 320


def test_the_daily_is_played_once_on_one_stream_and_a_reload_rejoins_it(service, visit):
    daily = service.daily()
    daily.enter(service.player(name="Early")["token"]).do("reveal", 4, 4)
    page = visit()
    expect_status(page, "Pick a cell")
    streams = []
    page.on("request", lambda sent: "/v1/events" in sent.url and streams.append(sent.url))
    press(page, "Today's challenge")
    expect_status(page, "Start at the ring")
    day = date.fromisoformat(daily.created["date"])
    expect(page.get_by_role("heading", level=2)).to_contain_text(f"{day:%B} {day.day}")
    expect(page.get_by_role("button", name=re.compile("Hint|Pause"))).to_have_count(0)
    cell(page, 4, 4).click()
    open_cells(page, SAFE_ROWS[:4])
    expect_standings(page, "Early8 left", r"Guest .* \(you\)4 left")
    game = game_of(page, service, daily)
    assert query_of(streams[-1]) == {"game": [game.id], "challenge": [daily.id]}
    assert [url for url in streams if "challenge" in url] == streams[-1:]

    page.reload()
    open_cells(page, SAFE_ROWS[4:])
    expect_standings(page, r"^1Guest .* s$", "Early")
    with page.expect_navigation():
        press(page, "Today's challenge")
    expect_status(page, "You won")
    assert (daily.read()["entrants"], len(game.log())) == (2, 9)

    page.goto(page.url.replace(f"challenge={daily.id}", f"game={game.id}"), wait_until="commit")
    expect_status(page, "You won")
    assert query_of(page.url).keys() == {"api", "challenge"}


@pytest.mark.full_only
def test_a_winner_past_the_first_fifty_sees_their_place(service, follow_link, skip_seconds):
    trial = service.challenge(service.player()["token"])
    for _ in range(50):
        win(trial.enter(service.player()["token"]))
    page = follow_link(trial.id)
    cell(page, 4, 4).click()
    expect_status(page, "Playing")
    skip_seconds(3600)
    open_cells(page, SAFE_ROWS)
    expect(page.locator(".own")).to_have_text(re.compile(r"^51Guest"))
    page.reload()
    expect(page.locator(".own")).to_have_text(re.compile(r"^51Guest"))


@pytest.mark.full_only
def test_your_own_row_stays_right_and_in_sight_while_others_pass_you(
    service, follow_link, skip_seconds
):
    daily = service.daily()
    page = follow_link(daily.id, **PHONE)
    cell(page, 4, 4).tap()
    expect_status(page, "Playing")
    skip_seconds(3600)
    open_cells(page, SAFE_ROWS)
    own = page.locator(".own")
    for passing, rank in [(10, 11), (41, 52)]:
        for _ in range(passing):
            win(daily.enter(service.player()["token"]))
        expect(own).to_have_text(re.compile(f"^{rank}Guest"))
    take_name(page, "Ada")
    expect(own).to_have_text(re.compile("^52Ada"))
    page.get_by_role("list").scroll_into_view_if_needed()
    expect(own).to_be_in_viewport(ratio=0.99)


@pytest.mark.full_only
def test_a_name_is_typed_through_the_countdown(race, follow_link):
    page = follow_link(race.id, lambda page: page.clock.install())
    page.get_by_label("Name").click()
    race.start(countdown_s=60)
    cover = page.locator("#cover")
    expect(cover).not_to_be_empty()
    for key in "Ada":
        before = cover.inner_text()
        page.clock.run_for(1000)
        expect(cover).not_to_have_text(before)
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect_standings(page, r"Ada \(you\)")


@pytest.mark.full_only
def test_a_latecomer_who_wins_sees_one_time(race, follow_link, skip_seconds):
    race.start()
    skip_seconds(8)
    page = follow_link(race.id)
    expect_status(page, "Playing")
    assert float(page.get_by_role("timer").inner_text()) >= 8
    open_cells(page, SAFE_ROWS)
    expect_status(page, "You won")
    shown = page.get_by_role("timer").inner_text()
    assert float(shown) > 8
    expect(page.locator(".own")).to_contain_text(f"{shown} s")


@pytest.mark.full_only
def test_the_countdown_ignores_the_devices_date_and_early_clicks(
    service, race, follow_link, skip_seconds
):
    page = follow_link(race.id, lambda page: page.clock.install(time=0), **PHONE)
    expect(page.locator("#schedule")).to_contain_text("Waiting for the host")
    race.start(countdown_s=60)
    expect(page.locator("#cover")).to_have_text(re.compile(r"^([1-5]\d|60)$"))
    expect(page.get_by_role("grid")).to_be_in_viewport(ratio=0.99)
    for place in [(4, 4), MINE]:
        cell(page, *place).tap(force=True)
        page.keyboard.press("Enter")

    # The page's countdown ends before the server's, as it would if the page had got the time from a
    # node whose clock is ahead.
    with page.expect_response(lambda reply: reply.request.method == "POST") as early:
        page.clock.fast_forward(60_000)
    assert early.value.json()["refused"][0]["code"] == "challenge_not_open"
    skip_seconds(60)
    expect_status(page, "Playing")
    expect_no_message(page)
    assert actions(game_of(page, service, race)) == ["reveal"]


def test_a_loser_sees_the_mines_when_the_race_closes(race, follow_link):
    rival = race.enter(race.host_token)
    race.start()
    page = follow_link(race.id)
    expect_status(page, "Playing")
    cell(page, *MINE).click()
    expect_standings(page, "HostReady", "Hit a mine")
    mines = page.locator("[data-symbol=M]")
    expect(mines).to_have_count(0)
    win(rival)
    expect(mines).to_have_count(9)


@pytest.mark.full_only
def test_after_the_time_is_up_a_game_goes_on_with_hints_and_a_latecomer_watches(
    service, race, follow_link, skip_seconds
):
    race.start()
    page = follow_link(race.id)
    expect_status(page, "Playing")
    skip_seconds(600)
    press(page, "Hint")
    expect(page.locator("#explanation")).not_to_be_empty()
    open_cells(page, SAFE_ROWS)
    expect_standings(page, "Won too late")
    expect_status(page, "Cleared")

    late = follow_link(race.id)
    expect_standings(late, "Won too late")
    expect(late.locator("#schedule")).to_contain_text("Closed")
    expect(late.get_by_role("grid")).to_be_hidden()
    expect_no_message(late)
    assert stored_token(late, service) is None


def test_a_full_race_is_watched(service, race, follow_link):
    for _ in range(50):
        race.enter(service.player()["token"])
    page = follow_link(race.id)
    expect(page.locator("#not-entered")).to_contain_text("full")
    expect(page.get_by_role("listitem")).to_have_count(50)
    expect_no_message(page)


@pytest.mark.full_only
def test_a_deleted_game_keeps_its_standing_and_gets_no_second_try(service, race, follow_link):
    race.enter(race.host_token)
    race.start()
    page = follow_link(race.id)
    expect_status(page, "Playing")
    ok(game_of(page, service, race).delete(), 204)
    expect_status(page, "Deleted")
    page.reload()
    expect(page.locator("#not-entered")).to_contain_text("no second try")
    expect_standings(page, "Host", r"\(you\)Gave up")


def test_a_race_without_its_host_says_so(service, race, follow_link):
    page = follow_link(race.id)
    expect_standings(page, "Ready")
    ok(service.delete("/v1/players/me", headers=bearer(race.host_token)), 204)
    expect(page.locator("#schedule")).to_contain_text("The host has left")


@pytest.mark.full_only
def test_a_signed_out_player_joins_as_a_new_guest_only_when_they_agree(service, race, follow_link):
    store = f"localStorage.getItem(key = 'token {service.base_url}') ?? (localStorage[key] = 'old')"
    page = follow_link(race.id, lambda page: page.add_init_script(store))
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    assert race.read()["entrants"] == 0
    press(page, "Start as a new guest")
    expect_standings(page, r"\(you\)Ready")


def test_a_dead_link_says_so_and_leaves_the_menu_working(service, follow_link):
    page = follow_link("cut-sho")
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    assert stored_token(page, service) is None
    page.get_by_label("Size").select_option("expert")
    press(page, "New race")
    expect(page.get_by_role("button", name="Start the race")).to_be_visible()
    [race_id] = query_of(page.url)["challenge"]
    assert RemoteChallenge(service, {"id": race_id}).read()["preset"] == "expert"


@pytest.mark.full_only
@pytest.mark.parametrize("had_a_rival", [False, True])
def test_a_rematch_that_nobody_joins_says_so_and_can_be_started(race, follow_link, had_a_rival):
    rival = had_a_rival and race.enter(race.host_token)
    page = follow_link(race.id)
    expect(page.locator(".own")).to_be_visible()
    race.start()
    if rival:
        win(rival)
    expect_status(page, "Playing")
    open_cells(page, SAFE_ROWS)
    press(page, "Rematch")
    expect(page.locator("#schedule")).to_contain_text("Nobody else is here")
    press(page, "Start alone")
    expect_status(page, "Get ready")
