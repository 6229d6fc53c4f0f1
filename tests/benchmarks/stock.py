"""This module creates the games, players, challenges and tournaments that the attacks use."""

import itertools
from functools import cached_property

from service.db.connections import operating_on
from service.db.tables import games as games_table
from service.db.urls import parse_url
from service.features.players.tokens import hash_token
from service.runtime.clock import now_ms
from tests.benchmarks.filling import (
    NUMBERS,
    fill_entrants,
    fill_rankings,
    fill_ratings,
    fill_tournament,
    id_sql,
)
from tests.support.api import ok
from tests.support.positions import scattered_game

LARGE = {"rows": 100, "cols": 100}
CELLS = [{"row": row, "col": col} for row in range(100) for col in range(100)]
ONE_MINE = "/".join(["1" + "0" * 99] + ["0" * 100] * 99)
# This layout has 625 separate openings, and computing its 3BV has to find each of them.
MANY_OPENINGS = "/".join(["0001" * 25 if row % 4 != 3 else "1" * 100 for row in range(100)])


def batch(action, cells):
    return [{"action": action, **cell} for cell in cells]


class Stock:
    """A stock holds the data that the attacks use, and creates most of it on first use.

    Many rows are copied directly in the database, which is far faster than using the API.
    """

    def __init__(self, api, database_url, provider):
        self.api = api
        self.provider = provider
        self._url = parse_url(database_url)
        self._serial = itertools.count(1)
        self.ranked_token = fill_rankings(database_url, players=10_000, results=300_000)
        self.ranked_id = api.read("/v1/players/me", self.ranked_token)["id"]

    def sql(self, *statements):
        with operating_on(self._url) as connection:
            for statement in statements:
                connection.exec_driver_sql(statement)

    def copies(self, game, count, owner="player_id"):
        """Copies a game and its log `count` times, and returns the paths of the copies.

        `owner` is an SQL expression, which may use the copy's number `n`.
        """
        prefix = f"copy{next(self._serial):012}"
        same = [c.name for c in games_table.columns if c.name not in ("key", "id", "player_id")]
        columns = ", ".join(same)
        self.sql(
            f"{NUMBERS.format(count)} INSERT INTO games (id, player_id, {columns})"
            f" SELECT '{prefix}' || (100000 + n), {owner}, {columns} FROM numbers, games"
            f" WHERE id = '{game.id}'",
            "INSERT INTO moves SELECT copy.key, m.version, m.action, m.cell, m.elapsed_ms, m.opened"
            ", m.seat FROM games AS copy CROSS JOIN games AS original CROSS JOIN moves AS m"
            f" WHERE copy.id BETWEEN '{prefix}100000' AND '{prefix}999999'"
            f" AND original.id = '{game.id}' AND m.game_key = original.key",
        )
        return [f"/v1/games/{prefix}{100000 + n}" for n in range(1, count + 1)]

    def players(self, name, count):
        """Inserts `count` players and returns their tokens.

        Each token equals its player's id, which `id_sql` builds from the player's number `n`.
        """
        name += str(next(self._serial))
        tokens = [f"{name:_<16}{100000 + n}" for n in range(1, count + 1)]
        self.sql(
            f"{NUMBERS.format(count)} INSERT INTO players (id, bot, created_at)"
            f" SELECT {id_sql(name)}, false, {now_ms()} FROM numbers",
            "INSERT INTO tokens (hash, player_id) VALUES "
            + ", ".join(f"('{hash_token(token)}', '{token}')" for token in tokens),
        )
        return tokens

    def played(self, layout, *moves):
        game = self.api.game(layout)
        for action, row, col in moves:
            game.do(action, row, col)
        return game

    @cached_property
    def won(self):
        """Returns a won game whose only log entry opens a whole board of 10,000 cells."""
        return self.played(ONE_MINE, ("reveal", 99, 99))

    @cached_property
    def started(self):
        return self.played(MANY_OPENINGS, ("reveal", 1, 1))

    @cached_property
    def full_log(self):
        game = self.api.game(**LARGE, mines=1)
        for action in ("flag", "unflag") * 24:
            ok(game.send("moves", moves=batch(action, CELLS[-1000:])))
        return game

    @cached_property
    def many_reveals(self):
        """Returns a game with thousands of single reveals, which gives the longest review."""
        game = self.api.game(
            "/".join("100" * 33 + "1" if r % 3 == 0 else "0" * 100 for r in range(100))
        )
        safe = [cell for cell in CELLS if cell["row"] % 3 or cell["col"] % 3]
        for start in range(0, len(safe), 1000):
            ok(game.send("moves", moves=batch("reveal", safe[start : start + 1000])))
        return game

    @cached_property
    def many_guesses(self):
        """Returns a game with so many guesses that finding better moves uses a review's budget."""
        game = self.api.game("/".join(["100" * 33 + "1", "0" * 100, "0" * 100] * 10))
        far_apart = [cell for cell in CELLS[:3_000] if cell["row"] % 3 == 1 == cell["col"] % 3]
        ok(game.send("moves", moves=batch("reveal", far_apart)))
        game.do("resign")
        return game

    @cached_property
    def blundered(self):
        """Returns a lost game whose puzzle has nearly 10,000 right answers."""
        layout = "/".join(["01" + "0" * 98, "11" + "0" * 98, *["0" * 100] * 98])
        return self.played(layout, ("reveal", 0, 0), ("reveal", 1, 1))

    @cached_property
    def large_puzzle(self):
        puzzle = self.api.puzzle(from_game=self.blundered.id)
        ok(puzzle.send(99, 99))
        return puzzle

    @cached_property
    def party(self):
        """Returns the co-op game with the largest possible database row.

        It has eight members on the largest board, each with the maximum number of senders.
        """
        tokens = self.players("member", 8)
        game = self.api.game(token=tokens[0], **LARGE, mines=1, coop=True)
        code = game.invite()
        for token in tokens:
            member = game.played_by(token)
            ok(member.join(code))
            for number in range(32):
                ok(member.batch(("flag", 0, 1), sender=f"{number:x<32}", seq=1))
        return game

    @cached_property
    def hard(self):
        return scattered_game(self.api, 2)

    @cached_property
    def easy(self):
        """Returns a game that is quick to analyse, but whose many safe cells make a long reply."""
        return self.played(ONE_MINE, ("reveal", 0, 1))

    @cached_property
    def collector(self):
        """Returns the token of a public player who has 100 large games."""
        [token] = self.players("collector", 1)
        self.copies(self.won, 100, f"'{token}'")
        self.api.change({"token": token}, public=True)
        return token

    @cached_property
    def hoarder(self):
        """Returns the token of a player who has 20,000 games."""
        [token] = self.players("hoarder", 1)
        self.copies(self.api.game(), 20_000, f"'{token}'")
        return token

    @cached_property
    def densest(self):
        game = self.api.game(**LARGE, mines=9999)
        game.do("reveal", 0, 0)
        return game

    @cached_property
    def finished_log(self):
        """Returns a finished game with the longest log that can be replayed."""
        [path] = self.copies(self.full_log, 1)
        ok(self.api.post(f"{path}/reveal", json=CELLS[0]))
        self.api.post(f"{path}/resign")
        return self.api.read(path)

    @cached_property
    def daily(self):
        """Returns a daily challenge that all 10,000 ranked players have won."""
        daily = self.api.daily("expert")
        with operating_on(self._url) as connection:
            fill_entrants(connection, daily.id, 10_000, 10_000)
        return daily

    @cached_property
    def ratings(self):
        with operating_on(self._url) as connection:
            fill_ratings(connection, 10_000)
        return "/v1/ratings/expert"

    @cached_property
    def regular(self):
        """Returns a public player who came last of 10,000 entrants in each of 100 trials.

        The trials are still open, so the player's ranks have to be counted on each read.
        """
        trials = [self.api.challenge(self.ranked_token, no_guess=False) for _ in range(100)]
        with operating_on(self._url) as connection:
            for trial in trials:
                fill_entrants(connection, trial.id, 10_000, 10_000)
        last = id_sql("ranked", 10_000)
        self.sql(f"INSERT INTO tokens (hash, player_id) VALUES ('{hash_token('regular')}', {last})")
        return self.api.change({"token": "regular"}, public=True) | {"token": "regular"}

    def large_race(self, token, kind="race"):
        return self.api.challenge(token, kind=kind, **LARGE, mines=2_000, no_guess=False)

    @cached_property
    def full_races(self):
        """Returns 50 races on the largest board. Each race has its 50 games in `games`."""
        tokens = self.players("racer", 50)
        races = [self.large_race(tokens[0]) for _ in range(50)]
        for race in races:
            race.games = [race.enter(token) for token in tokens]
            race.start()
        return races

    def crowded_tournament(self, host):
        """Returns a new tournament of all 10,000 ranked players. `ranked_token` comes last."""
        tournament = self.api.tournament(host, boards=10_000)
        with operating_on(self._url) as connection:
            fill_tournament(connection, tournament.id, 10_000)
        return tournament

    @cached_property
    def crowded(self):
        return self.crowded_tournament(self.ranked_token)

    def leavers(self, name):
        """Returns the tokens of 16 players, each of whom has a game with a very long log."""
        tokens = self.players(name, 16)
        self.copies(self.full_log, 16, id_sql(tokens[0][:16]))
        return tokens
