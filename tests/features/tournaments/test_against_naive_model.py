"""This test compares the standings with a model that recounts every game each time."""

import math
import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

from tests.support.api import RemoteGame, ok, refused
from tests.support.sizes import sized

BOARDS, ENTRANTS, STEPS = 12, 5, 120
WINNING_MOVE = ("reveal", 0, 8)


@dataclass
class Try:
    game: RemoteGame
    started_at: int | None = None
    is_over: bool = False
    is_deleted: bool = False
    is_fouled: bool = False
    # This is set only for a win that counts.
    time_ms: int | None = None


@dataclass
class Entrant:
    player: dict
    is_banned: bool = False
    tries: list[Try] = field(default_factory=list)

    def unfinished(self):
        return [each for each in self.tries if not each.is_over]


def wilson(won, dealt):
    """Solves (won / dealt - p)² = z² p (1 - p) / dealt for p, which defines the two bounds."""
    rate, spread = won / dealt, 1.959964**2 / dealt
    a, b, c = 1 + spread, -2 * rate - spread, rate**2
    return [
        pytest.approx((-b + sign * math.sqrt(b * b - 4 * a * c)) / (2 * a), abs=1e-6)
        for sign in (-1, 1)
    ]


def standings_of(entrants, counted):
    rows = []
    for entrant in entrants:
        times = sorted(each.time_ms for each in entrant.tries if each.time_ms is not None)
        dealt, won = len(entrant.tries), len(times)
        low, high = wilson(won, dealt) if dealt else (None, None)
        row = {
            "player_id": entrant.player["id"],
            "name": entrant.player["name"],
            "bot": entrant.player["bot"],
            "dealt": dealt,
            "finished": sum(each.is_over for each in entrant.tries),
            "won": won,
            "win_rate": won / dealt if dealt else None,
            "win_rate_low": low,
            "win_rate_high": high,
            "time_ms": sum(times[:counted]),
        }
        if not entrant.is_banned:
            rows.append(row)
    # The sort is stable, so entrants who tie stay in the order in which they entered.
    rows.sort(key=lambda row: (-min(row["won"], counted), row["time_ms"]))
    return [row | {"rank": rank} for rank, row in enumerate(rows, 1)]


class Simulation:
    """A simulation makes random requests, and notes what each of them should have done."""

    def __init__(self, cup, seed, counted):
        self.cup, self.club, self.api = cup, cup.club, cup.api
        self.random = random.Random(seed)
        self.tournament = cup.create(boards=BOARDS, counted=counted, bots=True)
        self.is_closed = False
        self.entrants = []
        self.seen = Counter()
        for _ in range(ENTRANTS):
            self.enter()

    def enter(self):
        self.seen["entry"] += 1
        number = self.seen["entry"]
        name = f"{self.tournament.id} {number}"
        player = self.api.player(name=name, bot=number % 3 == 0)
        response = self.tournament.send("entrants", player["token"])
        assert response.status_code == (409 if self.is_closed else 200)
        if not self.is_closed:
            self.entrants.append(Entrant(player))

    def close(self):
        if self.random.random() < 0.5:
            self.tournament.close()
        else:
            self.club.now += 86_400_000
        self.is_closed = True

    def step(self):
        entrant, chance = self.random.choice(self.entrants), self.random.random()
        if chance < 0.04 and len(self.entrants) > 2:
            self.seen["deleted player"] += 1
            self.cup.delete_player(entrant.player["token"])
            self.entrants.remove(entrant)
            self.enter()
        elif chance < 0.08 or entrant.is_banned:
            entrant.is_banned = not entrant.is_banned
            self.seen["ban" if entrant.is_banned else "unban"] += 1
            self.api.moderate(entrant.player, banned=entrant.is_banned)
        elif chance < 0.18:
            self.delete_game(entrant)
        else:
            if chance < 0.3 or not entrant.unfinished():
                self.deal(entrant, self.random.randint(1, 5))
            if entrant.unfinished():
                self.play(entrant, self.random.choice(entrant.unfinished()))

    def deal(self, entrant, count):
        token = entrant.player["token"]
        response = self.tournament.send("games", token, count=count)
        if self.is_closed:
            refused(response, 409, "tournament_closed")
            return
        old, reply = entrant.unfinished()[:count], ok(response)
        assert [each["id"] for each in reply["items"][: len(old)]] == [t.game.id for t in old]
        new = reply["items"][len(old) :]
        assert len(new) == min(count - len(old), BOARDS - len(entrant.tries))
        for game in new:
            entrant.tries.append(Try(RemoteGame(self.api, game, token)))
            assert game["board_number"] == len(entrant.tries)
        assert reply["remaining"] == BOARDS - len(entrant.tries)

    def delete_game(self, entrant):
        if existing := [each for each in entrant.tries if not each.is_deleted]:
            chosen = self.random.choice(existing)
            self.seen["deleted finished game" if chosen.is_over else "deleted game"] += 1
            ok(chosen.game.delete(), 204)
            chosen.is_over = chosen.is_deleted = True

    def play(self, entrant, chosen):
        game, is_person = chosen.game, not entrant.player["bot"]
        if chosen.started_at is None:
            game.do("reveal", 0, 0)
            chosen.started_at = self.club.now
        # There are only a few different times, so that entrants often tie.
        self.club.now += self.random.choice([100, 200, 200, 400])
        action = self.random.choice(["win"] * 5 + ["bulk", "batch", "rewind", "lose", "resign"])
        self.seen[action] += 1
        chosen.is_over = action not in ("batch", "rewind")
        chosen.is_fouled |= action == "rewind" or (is_person and action in ("bulk", "batch"))
        if action == "batch":
            ok(game.batch(("flag", 0, 4), ("unflag", 0, 4)))
        elif action == "rewind":
            now, self.club.now = self.club.now, chosen.started_at - 2_000
            for mark in ("flag", "unflag"):
                game.do(mark, 0, 4)
            self.club.now = now
        elif action == "lose":
            game.do("reveal", 0, 4)
        elif action == "resign":
            game.do("resign")
        else:
            if action == "bulk":
                ok(self.api.bulk((game.id, [WINNING_MOVE]), token=game.token))
            else:
                game.do(*WINNING_MOVE)
            self.judge_win(chosen, is_person)

    def judge_win(self, chosen, is_person):
        time_ms = self.club.now - chosen.started_at
        # The board's 3BV is 2, and a person may clear 15 a second.
        is_too_fast = is_person and 2 / (time_ms / 1_000) > 15
        self.seen["too fast"] += is_too_fast
        self.seen["late win"] += self.is_closed
        if not (self.is_closed or chosen.is_fouled or is_too_fast):
            chosen.time_ms = time_ms


def test_the_standings_agree_with_a_naive_model(start_cup):
    cup, seen = start_cup(max_human_speed=15, rate_limits=False), Counter()
    for seed, counted in enumerate(sized([3], full=[3, BOARDS, 1])):
        simulation = Simulation(cup, seed, counted)
        path = f"{simulation.tournament.path}/standings"
        for step in range(STEPS):
            if step == 0.8 * STEPS:
                simulation.close()
            simulation.step()
            if (step + 1) % sized(5, full=2) == 0:
                found = cup.api.all_pages(path, limit=20 if (step + 1) % 20 else 2)
                assert found == standings_of(simulation.entrants, counted), (seed, step)
        seen += simulation.seen
    assert set(seen) == {
        *("entry", "deleted player", "ban", "unban", "deleted game", "deleted finished game"),
        *("win", "bulk", "batch", "rewind", "lose", "resign", "too fast", "late win"),
    }
