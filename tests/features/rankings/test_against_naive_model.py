"""These tests simulate random play. Leaderboards and records must match a model of plain lists."""

import itertools
import random
from dataclasses import dataclass

import pytest

from tests.support import leaderboards as model
from tests.support.api import bearer, ok
from tests.support.club import DAY_MS, FIVE_CLICKS, LONE_NUMBERS, TWO_CLICKS

FIRST_CLICKS = ("safe", "opening")
PERIOD_DAYS = {"all": 10**6, "month": 30, "week": 7, "day": 1}
BOARD = "/v1/leaderboards/beginner"
MARKS = [[], [], ["question"], ["question", "unflag"], ["flag"], ["flag", "unflag"] * 2 + ["flag"]]


@dataclass
class Played:
    player: dict
    game: object
    first_click: str
    outcome: str
    # This is None unless the game is a ranked win.
    win: model.Win | None
    deleted: bool = False


class Site:
    def __init__(self, club, seed):
        self.club, self.api, self.random = club, club.api, random.Random(seed)
        self.names = (f"name {number}" for number in itertools.count())
        self.players, self.games = [], []
        for _ in range(9):
            self.sign_up()

    def sign_up(self):
        name = next(self.names) if self.random.random() < 0.8 else None
        self.players.append(self.api.player(name=name, bot=self.random.random() < 0.2))

    def play(self, player):
        first_click = self.random.choices(FIRST_CLICKS, [4, 1])[0]
        self.club.board, bbbv = self.random.choice([(TWO_CLICKS, 2), (FIVE_CLICKS, 5)])
        game = self.club.start(player["token"], first_click=first_click)
        marks = self.random.choice(MARKS)
        for move in [(mark, 1, 4) for mark in marks] + (LONE_NUMBERS if bbbv == 5 else []):
            game.do(*move)
        outcome = self.random.choice(["won"] * 6 + ["paused and won", "lost", "unfinished"])
        if outcome == "paused and won":
            game.do("pause")
            game.do("resume")
        # There are few different times, so that ties are common. Wins of 0 ms also tie in their
        # date.
        ms = self.random.choice([0, 100, 200, 250, 500])
        self.club.now += ms
        if outcome != "unfinished":
            game.do("reveal", 0, 4 if outcome == "lost" else 8)
        clicks, no_flags = bbbv + len(marks), "flag" not in marks
        win = model.Win(player["id"], game.id, self.club.now, ms, bbbv, clicks, no_flags)
        ranked = win if outcome == "won" else None
        self.games.append(Played(player, game, first_click, outcome, ranked))

    def step(self):
        player, chance = self.random.choice(self.players), self.random.random()
        own = [each for each in self.games if each.player is player and not each.deleted]
        if chance < 0.08:
            self.club.now += self.random.choice([1, 3, 12]) * DAY_MS
        elif chance < 0.14 or (player["banned"] and chance < 0.5):
            player.update(self.api.moderate(player, banned=not player["banned"]))
        elif chance < 0.18:
            player.update(self.api.moderate(player, bot=not player["bot"]))
        elif chance < 0.2:
            ok(self.api.admin("DELETE", f"/players/{player['id']}"), 204)
            self.players.remove(player)
            self.games = [each for each in self.games if each.player is not player]
            self.sign_up()
        elif chance < 0.27:
            self.void()
        elif player["banned"]:
            return
        elif chance < 0.32:
            player.update(self.api.change(player, name=next(self.names), public=chance < 0.3))
        elif chance < 0.4 and own:
            chosen = self.random.choice(own)
            chosen.deleted = ok(chosen.game.delete(), 204) is None
            if chosen.win:
                chosen.win.game_id = None
        else:
            self.play(player)

    def void(self):
        period, ranking = self.random.choice([*PERIOD_DAYS]), self.random.choice(model.RANKINGS)
        if wins := model.leaderboard(self.listed_wins("safe", False, period), ranking):
            index = self.random.randrange(len(wins))
            record_id = self.api.read(BOARD, period=period, **ranking)["items"][index]["record_id"]
            ok(self.api.admin("DELETE", f"/records/{record_id}"), 204)
            next(each for each in self.games if each.win is wins[index]).win = None

    def wins(self, first_click):
        return [each.win for each in self.games if each.win and each.first_click == first_click]

    def listed_wins(self, first_click, bots, period="all"):
        since = self.club.now - PERIOD_DAYS[period] * DAY_MS
        ids = {p["id"] for p in self.players if p["name"] and not p["banned"] and p["bot"] == bots}
        return [w for w in self.wins(first_click) if w.player_id in ids and w.finished_at > since]

    def check_leaderboard(self, first_click, bots, period, ranking):
        caller, limit = self.random.choice(self.players), self.random.randint(1, 3)

        def entry(rank, win):
            player = next(each for each in self.players if each["id"] == win.player_id)
            game_id = win.game_id if player["public"] or player is caller else None
            return rank, player["id"], player["name"], game_id, win.figures

        wins = model.leaderboard(self.listed_wins(first_click, bots, period), ranking)
        expected = list(itertools.starmap(entry, enumerate(wins, 1)))
        mine = next((entry for entry in expected if entry[1] == caller["id"]), None)
        query = {"first_click": first_click, "bots": bots, "period": period, "limit": limit}
        query |= ranking

        def read(start, **more):
            page = ok(self.api.get(BOARD, params=query | more, headers=bearer(caller["token"])))
            assert [entry_of(item) for item in page["items"]] == expected[start : start + limit]
            assert (page["total"], page["me"] and entry_of(page["me"])) == (len(expected), mine)
            assert (page["next_cursor"] is None) == (start + limit >= len(expected))
            return page["next_cursor"]

        around = (mine[0] - 1) // limit * limit if mine else 0
        for start, more in [(0, {}), (around, {"around": "me"})]:
            while cursor := read(start, **more):
                start, more = start + limit, more | {"cursor": cursor}

    def check_records(self, player, ranking):
        expected = {
            rule: model.record(
                player["id"], self.wins(rule), self.listed_wins(rule, player["bot"]), ranking
            )
            for rule in FIRST_CLICKS
        }
        paths = {"me": player["token"]}
        if player["public"] and not player["banned"]:
            paths[player["id"]] = None
        for who, token in paths.items():
            items = self.api.read(f"/v1/players/{who}/records", token, **ranking)["items"]
            found = {item["first_click"]: model.record_of(item) for item in items}
            assert dict.fromkeys(FIRST_CLICKS) | found == expected

    def check_statistics(self, player, first_click):
        own = [g for g in self.games if g.player is player and first_click in (None, g.first_click)]
        finished = [each for each in own if each.outcome != "unfinished"]
        runs = "".join("L" if each.outcome == "lost" else "W" for each in finished).split("L")
        times = [each.win.ms for each in finished if each.win]
        won = sum(map(len, runs))
        expected = finished and [
            {
                "preset": "beginner",
                "no_guess": False,
                "played": len(finished),
                "won": won,
                "win_rate": won / len(finished),
                "best_ms": min(times, default=None),
                "average_ms": round(sum(times) / len(times)) if times else None,
                "streak": len(runs[-1]),
                "best_streak": max(map(len, runs)),
                "unfinished": len(own) - len(finished),
            }
        ]
        query = {"first_click": first_click} if first_click else {}
        assert self.api.read("/v1/players/me/stats", player["token"], **query)["items"] == expected


def entry_of(item):
    return *map(item.get, ("rank", "player_id", "name", "game_id")), model.figures_of(item)


@pytest.mark.slow
@pytest.mark.full_only
def test_leaderboards_records_and_statistics_match_the_model(club):
    # Each kind of database gets a history of its own.
    site = Site(club, seed=int(club.api.database_url.startswith("sqlite")))
    for number in range(1, 161):
        site.step()
        # Check a leaderboard after every step, to notice a cached order that has become stale.
        site.check_leaderboard("safe", False, "month", site.random.choice(model.RANKINGS))
        if number % 80 == 0:
            boards = (FIRST_CLICKS, (False, True), PERIOD_DAYS, model.RANKINGS)
            for board in itertools.product(*boards):
                site.check_leaderboard(*board)
            for player, ranking in itertools.product(site.players, model.RANKINGS):
                site.check_records(player, ranking)
            for player, first_click in itertools.product(site.players, (None, *FIRST_CLICKS)):
                site.check_statistics(player, first_click)
    wins = site.listed_wins("safe", False)
    boards = {tuple(model.leaderboard(wins, ranking)) for ranking in model.RANKINGS}
    assert len(boards) >= 4
    assert min(map(len, boards)) >= 3
