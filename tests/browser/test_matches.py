"""These tests cover matches and the profile in the example page. Each window is one player."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page import (
    PHONE,
    STILL,
    as_player,
    cell,
    double_click,
    expect_no_fault,
    expect_no_message,
    expect_status,
    press,
)
from tests.support.arena import CLICKS, LAYING, MINE, Arena, click, lay_board, lose, win_by_batch
from tests.support.bad_network import bad_network
from tests.support.club import DAY_MS, Club
from tests.support.server import wait_for


@pytest.fixture
def service(start_api, sqlite_url, monkeypatch):
    for name in LAYING:
        monkeypatch.setattr(name, lay_board)
    return start_api(sqlite_url, rate_limits=False)


def clear_board(page):
    for place in CLICKS[1:]:
        cell(page, *place).click()


def leavings(service):
    lines = service.get("/metrics").text.splitlines()
    return [line for line in lines if 'route="/v1/queue",status="204"' in line and "DELETE" in line]


def expect_result(page, result, rating):
    expect(page.locator("#result")).to_have_text(result)
    expect(page.locator("#rating-change")).to_have_text(rating)


@pytest.mark.full_only
def test_two_windows_find_each_other_see_their_ratings_change_and_play_again(service, visit):
    with bad_network(service.base_url, seed=1, cut_share=1 / 20) as network:
        windows = ada, bob = visit(api=network.url), visit(api=network.url, **PHONE)
        for page, name in zip(windows, ("Ada", "<b>Bob</b>"), strict=True):
            expect_status(page, "Pick a cell")
            press(page, "Find an opponent")
            expect_status(page, "Looking for an opponent…" if page is ada else "Get ready")
            page.get_by_label("Name").fill(name)
            press(page, "Save name")
            expect(page.locator("#player")).to_contain_text(name)
        for page in windows:
            expect_status(page, "Playing")
        cell(ada, *CLICKS[1]).click()
        expect(bob.get_by_role("listitem").first).to_have_text("Ada 15001 left")
        clear_board(bob)
        expect_result(bob, "You won the match", "Your rating: 1500 → 1606 (+106)")
        expect_result(ada, "You lost the match", "Your rating: 1500 → 1394 (\N{MINUS SIGN}106)")
        expect_status(bob, "You won the match")
        expect_status(ada, "You lost the match")
        expect(ada.locator("#detail")).to_have_text("<b>Bob</b> cleared the board first.")
        assert bob.evaluate("document.documentElement.scrollWidth") == 320

        press(ada, "Rematch")
        expect(ada.get_by_role("button", name="Start alone")).to_be_visible()
        press(bob, "Join the rematch")
        expect(ada.get_by_role("listitem")).to_have_count(2)
        press(bob, "Start the race")
        for page in windows:
            expect_status(page, "Playing")
        clear_board(ada)
        cell(bob, *MINE).click()
        for page in windows:
            expect(page.get_by_role("button", name="Rematch", exact=True)).to_be_visible()
            expect_no_message(page)
        expect_status(ada, "You won")
        press(ada, "Profile")
        expect(ada.get_by_label("Ratings")).to_contain_text("Beginner13941 match, provisional")
        expect(ada.get_by_label("Recent matches")).to_contain_text(
            "Against <b>Bob</b>Lost \N{MINUS SIGN}106"
        )


@pytest.mark.full_only
def test_cancel_leaves_the_queue_and_giving_up_concedes_the_match(service, visit, monkeypatch):
    monkeypatch.setattr("service.features.matchmaking.repository.COUNTDOWN_MS", 0)
    page, rival = visit(), service.player(name="Rival")["token"]
    expect_status(page, "Pick a cell")
    press(page, "Find an opponent")
    expect(page.get_by_role("timer")).to_have_text(re.compile("^[1-9][0-9]* s$"))
    press(page, "Cancel")
    expect_status(page, "Pick a cell")
    assert service.queue(rival)["challenge_id"] is None
    service.queue(rival, preset="expert")
    # Going to another screen also leaves the queue.
    press(page, "Find an opponent")
    expect(page.get_by_role("timer")).to_have_text(re.compile("^[1-9][0-9]* s$"))
    left = leavings(service)
    press(page, "Profile")
    wait_for(lambda: leavings(service) != left)

    press(page, "Find an opponent")
    wait_for(lambda: service.queue(rival)["challenge_id"])
    expect_status(page, "Playing")
    press(page, "Give up")
    expect(page.locator("#reason")).to_have_text("You gave up.")
    expect_result(page, "You lost the match", "Your rating: 1500 → 1394 (\N{MINUS SIGN}106)")
    expect(page.get_by_role("button", name="Give up")).to_be_hidden()
    expect(page.get_by_role("button", name="New opponent")).to_be_visible()
    service.moderate(service.read("/v1/players/me", rival), banned=True)
    expect(page.get_by_role("listitem")).to_have_count(1)
    expect_status(page, "You lost the match")

    other = service.player()["token"]
    press(page, "New opponent")
    wait_for(lambda: service.queue(other)["challenge_id"])
    expect_status(page, "Playing")
    cell(page, *MINE).click()
    # A player who has lost their game need not wait for the other.
    expect(page.get_by_role("button", name="New opponent")).to_be_visible()
    expect(page.locator("#result")).to_be_empty()
    theirs = service.match(other).game_of(other)
    click(theirs)
    expect(page.locator("#detail")).to_contain_text("at least as many cells")
    theirs.do("reveal", *MINE)
    expect(page.locator("#result")).to_have_text("A draw")


def test_the_profile_takes_four_requests_and_leads_to_a_missed_daily(service, visit, monkeypatch):
    arena = Arena(Club(service, monkeypatch))
    ada, bob = arena.players("Ada", "Bob")
    # Each letter is one day's daily, oldest first, up to January 22.
    for day, best_ms in zip("WWW-LW.W", (41_000, 0, 33_500, 0, 0, 21_250, 0, 19_990), strict=True):
        if best_ms:
            arena.club.win(ada["token"], best_ms)
        if day == "L":
            lose(service.daily().enter(ada["token"]))
        elif day != "-":
            arena.win_alone(service.daily(), ada if day == "W" else bob, 12_340)
        arena.club.now += DAY_MS
    arena.club.now -= DAY_MS
    arena.beat(ada, bob)

    store = f"localStorage['token {service.base_url}'] = '{ada['token']}'"
    page, asked = visit(before_loading=lambda page: page.add_init_script(store), **STILL), []
    expect_status(page, "Pick a cell")
    page.on("request", lambda sent: "/v1/players/me/" in sent.url and asked.append(sent.url))
    press(page, "Profile")
    expect(page.get_by_label("Daily streak")).to_contain_text("1 dayYour best is 3 days.")
    assert len(asked) == 4
    days = page.get_by_label("Dailies").get_by_role("button")
    expect(days.first).to_have_accessible_name("December 24: no board")
    expect(days.nth(25)).to_have_accessible_name("January 18: no board")
    expect(days.nth(25)).to_be_disabled()
    labels = days.evaluate_all("days => days.map((day) => day.ariaLabel)")
    assert (len(labels), labels[-4:]) == (30, [
        "January 19: lost", "January 20: won in 12.34 s, rank 1",
        "January 21: not played", "January 22: won in 12.34 s, rank 1",
    ])  # fmt: skip
    expect(page.get_by_role("img")).to_have_accessible_name(
        re.compile("From 41.00 s .* to 19.99 s")
    )
    expect(page.locator("circle")).to_have_count(4)
    expect(page.get_by_role("figure")).to_contain_text("19.99 s, rank 1 of 1")
    expect_no_fault(page)

    press(page, "January 21")
    press(page, "Play this board")
    expect_status(page, "Start at the ring")
    expect(page.locator("#ranking")).to_have_text("Not ranked: this board was played before.")


@pytest.mark.full_only
def test_a_lost_daily_and_one_that_was_only_looked_at_can_be_played(
    service, open_screen, monkeypatch
):
    club, player = Club(service, monkeypatch), service.player()
    lose(service.daily().enter(player["token"]))
    club.now += DAY_MS
    service.daily().enter(player["token"])
    club.now += DAY_MS
    lose(service.daily().enter(player["token"]))
    page = open_screen("profile=me", as_player(service, player))
    profile = page.url
    for day in ("January 15: lost", "January 16: not played"):
        press(page, day)
        press(page, "Play this board")
        expect(page.locator("#ranking")).to_contain_text("this board was played before")
        expect_status(page, "Start at the ring")
        page.goto(profile)
    press(page, "January 17: lost")
    expect(page.get_by_text("once the challenge has closed")).to_be_visible()


@pytest.fixture
def duel(service, open_screen, known_boards):
    """Returns a page that is playing a match, and the game of its opponent, Rival."""
    own, rival = service.player(), service.player(name="Rival")
    match = service.match(own["token"], rival["token"])
    page = open_screen(f"challenge={match.id}", as_player(service, own))
    expect_status(page, "Playing")
    return page, match.game_of(rival["token"])


def expect_headline(page, status, colour, detail):
    expect_status(page, status)
    expect(page.locator(".counters")).to_have_class(re.compile(f"^counters {colour}$"))
    expect(page.locator("#detail")).to_have_text(detail)


@pytest.mark.full_only
def test_clearing_the_board_of_a_lost_match_is_still_a_loss(duel, new_page):
    page, rival = duel
    expect(page.get_by_text("The first to clear the board wins.")).to_be_visible()
    click(rival)
    expect(page.locator("#detail")).to_have_text("Against Rival · 2 left")
    for place in CLICKS[1:]:
        rival.do("reveal", *place)
    expect_status(page, "You lost the match")
    clear_board(page)
    expect(page.locator("#mines-left")).to_have_text("0 mines")
    expect_headline(page, "You lost the match", "lost", "Rival cleared the board first.")

    watcher = new_page()
    watcher.goto(page.url)
    expect(watcher.locator("#result")).to_have_text("Rival won the match")


@pytest.mark.full_only
def test_a_mine_does_not_lose_a_match_that_is_won_on_cells(duel):
    page, rival = duel
    cell(page, *CLICKS[1]).click()
    cell(page, *MINE).click()
    expect_headline(page, "Not decided yet", "", re.compile("You still win if"))
    lose(rival)
    expect_headline(page, "You won the match", "won", "You opened more safe cells.")


@pytest.mark.full_only
def test_a_win_over_a_disqualified_opponent_says_why(duel):
    page, rival = duel
    win_by_batch(rival)
    cell(page, *MINE).click()
    expect_headline(page, "You won the match", "won", "Rival played faster than a person can.")


@pytest.mark.full_only
def test_leaving_a_match_asks_first_until_it_is_over(duel):
    page, rival = duel
    asked, match_url = [], page.url
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    press(page, "New game")
    page.evaluate("location.reload()")
    cell(page, *CLICKS[1]).click()
    expect(page.locator(".own")).to_contain_text("1 left")
    assert (asked, page.url) == (["confirm", "beforeunload"], match_url)

    click(rival)
    rival.do("resign")
    expect_headline(page, "You won the match", "won", "Rival gave up.")
    press(page, "Profile")
    expect(page.locator("#streak")).to_be_visible()
    assert len(asked) == 2


@pytest.mark.full_only
def test_a_player_who_agrees_to_leave_a_match_is_asked_only_once(duel):
    page, _ = duel
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    press(page, "Profile")
    expect(page.get_by_label("Recent matches")).to_contain_text("Against RivalNot decided yet")
    assert asked == ["confirm"]


@pytest.mark.full_only
def test_a_double_click_on_give_up_starts_no_search(duel):
    page, _ = duel
    another, match_url = page.get_by_role("button", name="New opponent"), page.url

    # The test moves the pointer, so that it does not depend on where the new button appears.
    double_click(page, page.get_by_role("button", name="Give up"), until=another.hover)
    expect_status(page, "You lost the match")
    # This round trip gives a wrongly started search the time to change the address.
    page.evaluate("url => fetch(url)", match_url)
    assert page.url == match_url
