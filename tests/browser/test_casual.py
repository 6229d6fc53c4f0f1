"""These tests cover lives, safe guesses and co-op games in the example page."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from service.engine.view import View
from service.solver.hints import position_hint
from tests.browser.page import (
    as_player,
    cell,
    expect_board,
    expect_no_message,
    expect_status,
    game_in,
    press,
)
from tests.support.api import bearer, ok
from tests.support.bad_network import bad_network

WALL = "01010/00000/00000"


def invitation_link(page):
    press(page, "Invite friends")
    link = page.get_by_label("Send this link")
    expect(link).to_be_visible()
    return link.input_value()


@pytest.mark.full_only
def test_two_windows_clear_one_board_over_a_slow_and_lossy_link(service, visit, new_page):
    with bad_network(service.base_url, seed=3, cut_share=1 / 10) as network:
        owner = visit(service.game(WALL).id, api=network.url)
        expect_status(owner, "Pick a cell")
        owner.get_by_label("Lives").select_option("3")
        for option in ("Safe guesses", "With friends"):
            owner.get_by_label(option).check()
        with owner.expect_navigation():
            press(owner, "New game")
        link, friend, requested = invitation_link(owner), new_page(), []
        friend.on("request", lambda request: requested.append(request.url))
        friend.goto(link)
        pages, game = [owner, friend], game_in(owner, service)
        for page in pages:
            expect(page.locator(".members li")).to_have_count(2)
            expect(page.locator("#lives-left")).to_have_text("3 lives")
        code = urlsplit(link).fragment.removeprefix("invitation=")
        assert not any(code in url for url in [friend.url, *requested])

        # The players take turns and follow the hints, which cannot lose when guesses are safe.
        shown, turn = game.read(), 0
        while shown["status"] != "won":
            row, col = position_hint(View.of(shown["board"], 10)).point
            cell(pages[turn % 2], row, col).click()
            expect(cell(pages[(turn := turn + 1) % 2], row, col)).to_have_accessible_name(
                re.compile("a friend's last move")
            )
            shown = game.read()
        for page in pages:
            expect_status(page, "You won")
            expect_board(page, "/".join(shown["board"]))
            expect_no_message(page)
            for member, row in zip(
                shown["members"], page.locator(".members li").all(), strict=True
            ):
                expect(row).to_contain_text(f"Opened {member['opened']} ")
    assert network.cuts > 0
    assert (shown["lives_left"], sum(member["opened"] for member in shown["members"])) == (3, 71)


def test_a_life_is_lost_and_the_next_game_has_the_same_options(service, visit):
    page = visit(service.game(WALL, lives=2, forgiving=True).id)
    cell(page, 2, 2).click()
    expect_board(page, "*****/11211/00000")
    cell(page, 0, 1).click()
    expect(page.locator("#lives-left")).to_have_text("1 life")
    expect(page.locator("#spoken")).to_have_text("Row 1, column 2: exploded mine. Lives: 1.")
    expect_status(page, "Playing")
    cell(page, 0, 3).click()
    with page.expect_navigation():
        press(page, "Play again")
    again = game_in(page, service).created
    assert (again["lives"], again["forgiving"], again["coop"]) == (2, True, False)


def test_taking_back_says_that_guesses_are_safe_no_longer(service, visit):
    game = service.game(WALL, forgiving=True)
    ok(game.batch(("reveal", 2, 2), ("reveal", 0, 1)))
    page = visit(game.id)
    expect(page.locator("#rules")).to_contain_text("Safe guesses")
    press(page, "Take back")
    expect(page.locator("#rules")).to_contain_text("a guess can lose")


@pytest.mark.full_only
def test_new_names_are_shown_and_only_the_host_plays_again(service, visit):
    host, guest = service.player(name="Leader"), service.player(name="Early")
    game = service.game(WALL, host["token"], coop=True)
    ok(game.played_by(guest["token"]).join(game.invite()))

    def with_a_clock(page):
        as_player(service, host)(page)
        page.clock.install()

    owner, friend = visit(game.id, with_a_clock), visit(game.id, as_player(service, guest))
    expect(owner.locator(".members b")).to_have_text(["Leader (you)", "Early"])
    friend.get_by_label("Name").fill("Latecomer")
    press(friend, "Save name")
    expect(friend.locator(".members b")).to_have_text(["Leader", "Latecomer (you)"])
    owner.clock.fast_forward(15_000)
    expect(owner.locator(".members b")).to_have_text(["Leader (you)", "Latecomer"])

    game.do("reveal", 0, 1)
    expect(owner.get_by_role("button", name="Play again")).to_be_visible()
    expect(owner.get_by_role("button", name="Take back")).to_be_hidden()
    expect(friend.get_by_text("the host starts a game")).to_be_visible()
    expect(friend.get_by_role("button", name="Play again")).to_be_hidden()


@pytest.mark.full_only
def test_a_removed_friend_becomes_a_watcher_and_the_old_link_has_ended(service, visit, new_page):
    host = service.player(name="Host")
    game = service.game(WALL, host["token"], coop=True)
    owner, friend = visit(game.id, as_player(service, host)), new_page()
    link = invitation_link(owner)
    friend.goto(link)
    cell(friend, 2, 2).click()
    expect_board(owner, "*****/11211/00000")
    expect(friend.get_by_role("button", name="Pause")).to_be_hidden()
    expect(friend.get_by_role("button", name="Invite")).to_be_hidden()
    game.do("pause")
    press(friend, "Resume")
    expect(friend.get_by_role("button", name="Resume")).to_be_hidden()
    press(owner, "Remove")
    expect(friend.locator("#ranking")).to_have_text(
        "You are out of this game. You are watching Host."
    )
    expect(friend.get_by_role("button", name="Hint")).to_be_hidden()
    friend.goto(link)
    expect(friend.get_by_role("alert")).to_contain_text("This invitation has ended")

    friend.goto(invitation_link(owner))
    expect(friend.locator(".members li").last).to_contain_text("Opened 10 (77%)")
    press(friend, "Leave")
    expect(owner.locator(".members li")).to_have_count(1)
    actions = " ".join(entry["action"] for entry in game.log())
    assert actions == "join reveal pause resume leave join leave"


@pytest.mark.full_only
def test_removing_a_friend_who_has_just_left_is_no_error_and_ends_the_link(service, visit):
    host, friend = service.player(name="Host"), service.player(name="Friend")
    game = service.game(WALL, host["token"], coop=True)
    owner = visit(game.id, as_player(service, host))
    code = invitation_link(owner).partition("#invitation=")[2]
    theirs = game.played_by(friend["token"])
    assert theirs.join(code).is_success

    def leave_first(route):
        theirs.remove(friend["id"])
        route.continue_()

    owner.route("**/members/*", leave_first)
    with owner.expect_response("**/invitation"):
        press(owner, "Remove")
    expect(owner.locator(".members li")).to_have_count(1)
    expect_no_message(owner)
    assert theirs.join(code).status_code == 403


@pytest.mark.full_only
def test_the_shares_of_a_cleared_board_add_up_after_a_friend_has_left(service, visit):
    host, stays, leaves = (service.player() for _ in range(3))
    # Each player opens one of the three safe cells. Rounding each share alone would give 99%.
    game = service.game("01010", host["token"], coop=True)
    code = game.invite()
    for col, player in [(0, leaves), (2, stays)]:
        ok(game.played_by(player["token"]).join(code))
        game.played_by(player["token"]).do("reveal", 0, col)
    ok(game.played_by(leaves["token"]).remove(leaves["id"]), 204)
    game.do("reveal", 0, 4)
    page = visit(game.id, as_player(service, host))
    expect(page.locator("#former-members")).to_have_text("Players who have left opened 1 (33%).")
    shares = re.findall(r"(\d+)%", page.get_by_label("Players").inner_text())
    assert shares == ["33", "34", "33"]


@pytest.mark.full_only
def test_a_signed_out_friend_joins_as_a_new_guest(service, open_screen):
    host, friend = service.player(name="Host"), service.player()
    ok(service.delete("/v1/players/me/tokens/current", headers=bearer(friend["token"])), 204)
    game = service.game(WALL, host["token"], coop=True)
    game.do("reveal", 2, 2)
    page = open_screen(f"game={game.id}#invitation={game.invite()}", as_player(service, friend))
    expect_status(page, "Watching")
    press(page, "Start as a new guest")
    expect(page.locator(".members b")).to_have_text(["Host", re.compile(r"Guest .* \(you\)")])
    assert game_in(page, service).id == game.id


@pytest.mark.full_only
def test_a_link_that_was_ended_elsewhere_is_not_shown(service, visit):
    host, friend = service.player(), service.player()
    game = service.game(WALL, host["token"], coop=True)
    page = visit(game.id, as_player(service, host))
    code = urlsplit(invitation_link(page)).fragment.removeprefix("invitation=")
    ok(game.played_by(friend["token"]).join(code))
    expect(page.locator(".members li")).to_have_count(2)
    ok(game.remove(friend["id"]), 204)
    expect(page.get_by_label("Send this link")).to_be_hidden()

    invitation_link(page)
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    invitation_link(other_tab)
    expect(page.get_by_label("Send this link")).to_be_hidden()


@pytest.mark.full_only
def test_a_tap_in_a_pause_leaves_no_message_once_the_host_resumes(service, visit):
    host, friend = service.player(), service.player()
    game = service.game(WALL, host["token"], coop=True)
    ok(game.played_by(friend["token"]).join(game.invite()))
    game.do("reveal", 2, 2)
    game.do("pause")
    page = visit(game.id, as_player(service, friend))
    cell(page, 0, 0).click()
    expect(page.get_by_role("alert")).to_contain_text("Resume it first")
    game.do("resume")
    expect_status(page, "Playing")
    expect_no_message(page)
