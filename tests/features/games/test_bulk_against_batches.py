"""This test plays the same random moves through `POST /v1/moves` and through each game's routes."""

import itertools
import json
import random
import re

import pytest

from tests.support.api import ok
from tests.support.sizes import sized

BRIEF = ("status", "version", "board", "mines", "safe_left", "lives_left")
ID = re.compile(r'(id": )"[\w-]{22}"')
CELLS = list(itertools.product(range(9), repeat=2))
# This lists who sends each request. None stands for a request without a token.
SENDERS = ["bot", "person", "bot", "person", "friend", "bot", "person", None] * 3


class Side:
    """A side has its own players and games. All sides start alike, and differ only in their ids."""

    def __init__(self, api, board):
        self.api = api
        self.players = {name: api.player(bot=name == "bot") for name in ("bot", "person", "friend")}
        self.tokens = {name: player["token"] for name, player in self.players.items()}
        bot, person, friend = self.tokens.values()
        self.tournament = api.tournament(person, bots=True, counted=1)
        self.games = [api.game("/".join(board)), api.game(lives=3), api.game()]
        ok(self.games[-1].delete(), 204)
        for token in bot, person:
            self.tournament.enter(token)
            self.games += self.tournament.deal(token, 2)
            kinds = {}, {"protect_flags": True}, {"lives": 3}, {"start": {"row": 4, "col": 4}}
            self.games += [api.game(token=token, **kind) for kind in kinds]
        self.games.append(coop := api.game(token=person, coop=True, lives=5))
        ok(coop.played_by(friend).join(coop.invite()))

    def game(self, number, name):
        return self.games[number].played_by(self.tokens.get(name))

    def play_in_bulk(self, name, batches):
        sent = ((self.games[number].id, moves, version) for number, moves, version in batches)
        items = ok(self.api.bulk(*sent, token=self.tokens.get(name)))["items"]
        return [(item["applied"], item["error"], brief(item["game"])) for item in items]

    def play_batch(self, name, number, moves, version):
        game = self.game(number, name)
        response = game.batch(*moves, expected_version=version)
        reply = response.json()
        if response.is_success:
            return reply["applied"], None, brief(reply)
        error = {field: reply.get(field) for field in ("code", "detail", "move_index")}
        return 0, error, None if response.status_code == 404 else brief(game.read())

    def disturb(self, rng, banned):
        """Does something other than a move, which may change how later moves are answered."""
        self.api.moderate(self.players["person"], banned=banned)
        for action in ("pause", "resume", "resume"):
            rng.choice(self.games).send(action)

    def stored(self, *names):
        """Returns these players' games, logs and totals, without ids. None names no owner."""
        tokens = [self.tokens.get(name) for name in names]
        games = [game for game in self.games if game.token in tokens and game is not self.games[2]]
        found = [(game.read(), game.log()) for game in games]
        for token in filter(None, tokens):
            standing = self.tournament.standings(token)["me"]
            found += [self.api.read("/v1/players/me/stats", token), standing]
        return json.loads(ID.sub(r"\1null", json.dumps(found)))


def brief(game):
    return game and {field: game[field] for field in BRIEF}


def random_batch(rng, board, shown):
    """Returns moves that are mostly sound, and an expected version that is mostly right."""
    hidden = [(r, c) for r, c in CELLS if not shown or not shown["board"][r][c].isdigit()]
    safe = [(r, c) for r, c in hidden if board[r][c] == "0"] or CELLS
    mines = [(r, c) for r, c in CELLS if board[r][c] == "1"]
    kinds = [
        (12, "reveal", safe),
        (2, "reveal", [(4, 4)]),
        (0.7, "reveal", mines),
        (3, "flag", mines),
        (0.4, "flag", [(9, 0), (0, -1)]),
        *((1, action, CELLS) for action in ("flag", "question", "unflag", "chord", "chord")),
    ]
    chosen = rng.choices(kinds, [weight for weight, *_ in kinds], k=rng.randint(1, 12))
    version = shown["version"] if shown else 0
    moves = [(action, *rng.choice(cells)) for _, action, cells in chosen]
    return moves, rng.choice([None] * 4 + [version] * 4 + [version + 1])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(sized(1, full=3)))
def test_bulk_moves_give_the_same_errors_games_and_logs_as_one_game_at_a_time(club, seed):
    rng = random.Random(seed)
    # All mines are in the last three rows, so that random moves win some games.
    mines = rng.sample(CELLS[-27:], 10)
    club.board = board = ["".join("01"[(r, c) in mines] for c in range(9)) for r in range(9)]
    sides = bulk, batched, single = [Side(club.api, board) for _ in range(3)]
    shown, seen = {}, set()
    for turn, name in enumerate(SENDERS):
        club.now += rng.randrange(2_000)
        # Most of the games are the sender's own, so that they get played to their end.
        numbers = [
            number
            for number, game in enumerate(bulk.games)
            if rng.random() < (0.8 if game.token in (None, bulk.tokens.get(name)) else 0.1)
        ]
        rng.shuffle(numbers)
        batches = [(n, *random_batch(rng, board, shown.get(n))) for n in numbers]
        outcomes = bulk.play_in_bulk(name, batches)
        assert outcomes == [batched.play_batch(name, *batch) for batch in batches]
        for (number, moves, _), (applied, error, game) in zip(batches, outcomes, strict=True):
            shown[number] = game
            seen.add(error["code"] if error else game["status"])
            # A batch does not unrank a bot's game, so there it must equal its single moves.
            if single.games[number].token == single.tokens["bot"]:
                for move in moves[:applied]:
                    single.games[number].do(*move)
        disturbance = rng.random()
        for side in sides:
            side.disturb(random.Random(disturbance), banned=turn == 8)
    everyone = (None, *bulk.players)
    assert bulk.stored(*everyone) == batched.stored(*everyone)
    assert bulk.stored("bot") == single.stored("bot")
    assert seen >= {
        *("playing", "won", "lost", "game_not_found", "unauthorized", "forbidden", "banned"),
        *("out_of_bounds", "game_over", "game_paused", "version_conflict", "start_required"),
    }
