"""The games, players and challenges that the attacks work on."""

import itertools
from functools import cached_property

from service.db.connections import operating_on
from service.db.tables import games as games_table
from service.db.urls import parse_url
from service.features.players.tokens import hash_token
from service.runtime.clock import now_ms
from tests.benchmarks.filling import NUMBERS, fill_entrants, fill_rankings, fill_ratings, id_sql
from tests.support.api import ok
from tests.support.positions import scattered_game

LARGE = {"rows": 100, "cols": 100}
CELLS = [{"row": row, "col": col} for row in range(100) for col in range(100)]
ONE_MINE = "/".join(["1" + "0" * 99] + ["0" * 100] * 99)
# 625 separate openings, each of which the score has to find.
MANY_OPENINGS = "/".join(["0001" * 25 if row % 4 != 3 else "1" * 100 for row in range(100)])


def batch(action, cells):
    return [{"action": action, **cell} for cell in cells]


class Stock:
    """Many are copied in the database, which is far faster."""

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
        """Their paths. `owner` is SQL, and may use the copy's number `n`."""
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
        """Their tokens. Each is also its player's id, which `id_sql` gives for the number `n`."""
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
        """One log entry with 10,000 cells."""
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
        """Thousands of single reveals, for the longest review."""
        game = self.api.game(
            "/".join("100" * 33 + "1" if r % 3 == 0 else "0" * 100 for r in range(100))
        )
        safe = [cell for cell in CELLS if cell["row"] % 3 or cell["col"] % 3]
        for start in range(0, len(safe), 1000):
            ok(game.send("moves", moves=batch("reveal", safe[start : start + 1000])))
        return game

    @cached_property
    def many_guesses(self):
        """As many better moves as a review has the budget for."""
        game = self.api.game("/".join(["100" * 33 + "1", "0" * 100, "0" * 100] * 10))
        far_apart = [cell for cell in CELLS[:3_000] if cell["row"] % 3 == 1 == cell["col"] % 3]
        ok(game.send("moves", moves=batch("reveal", far_apart)))
        game.do("resign")
        return game

    @cached_property
    def blundered(self):
        """Its puzzle has nearly 10,000 right cells."""
        layout = "/".join(["01" + "0" * 98, "11" + "0" * 98, *["0" * 100] * 98])
        return self.played(layout, ("reveal", 0, 0), ("reveal", 1, 1))

    @cached_property
    def large_puzzle(self):
        puzzle = self.api.puzzle(from_game=self.blundered.id)
        ok(puzzle.send(99, 99))
        return puzzle

    @cached_property
    def party(self):
        """The longest row: eight members on the largest board, each with all their senders."""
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
        """Solved at once, with the longest reply: nearly every cell is safe."""
        return self.played(ONE_MINE, ("reveal", 0, 1))

    @cached_property
    def collector(self):
        """A player with 100 large games."""
        [token] = self.players("collector", 1)
        self.copies(self.won, 100, f"'{token}'")
        self.api.change({"token": token}, public=True)
        return token

    @cached_property
    def hoarder(self):
        """A player with 20,000 games."""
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
        """The longest log that can be replayed."""
        [path] = self.copies(self.full_log, 1)
        ok(self.api.post(f"{path}/reveal", json=CELLS[0]))
        self.api.post(f"{path}/resign")
        return self.api.read(path)

    @cached_property
    def daily(self):
        """All 10,000 ranked players have won it."""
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
        """A public player who came last in 100 open trials of 10,000, whose ranks are counted."""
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
        """Fifty on the largest board, each with 50 `games`."""
        tokens = self.players("racer", 50)
        races = [self.large_race(tokens[0]) for _ in range(50)]
        for race in races:
            race.games = [race.enter(token) for token in tokens]
            race.start()
        return races

    def leavers(self, name):
        """Players with a full log each."""
        tokens = self.players(name, 16)
        self.copies(self.full_log, 16, id_sql(tokens[0][:16]))
        return tokens
