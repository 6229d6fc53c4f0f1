from service.engine.layout import Layout

# TWO_CLICKS has two openings, so two reveals win it. One reveal wins ONE_CLICK, and the service
# counts such a win as lucky.
TWO_CLICKS = ["000010000"] * 8 + ["000011000"]
ONE_CLICK = ["0" * 9] * 7 + ["100000000", "1" * 9]
# FIVE_CLICKS has two openings too, and three numbers that touch no zero.
FIVE_CLICKS = ["000010000"] * 8 + ["000010010"]
LONE_NUMBERS = [("reveal", 8, col) for col in (5, 6, 8)]
DAY_MS = 86_400_000


class Club:
    """A club is a test server whose clock (`now`) and random boards (`board`) the test sets."""

    def __init__(self, api, monkeypatch):
        self.api = api
        self.now = 1_800_000_000_000
        self.board = TWO_CLICKS
        monkeypatch.setattr("service.engine.moves.place_mines", lambda *_: Layout.of(self.board))
        monkeypatch.setattr("service.runtime.clock.now_ms", lambda: self.now)
        # Requests come one at a time here, so the writer need not wait for a fuller batch.
        monkeypatch.setattr("service.db.write_queue._MAX_LINGER_S", 0)

    def join(self, name=None, **fields):
        return self.api.player(name=name, **fields)["token"]

    def start(self, token, **fields):
        game = self.api.game(token=token, **fields)
        game.do("reveal", 0, 0)
        return game

    def win(self, token, ms, *moves, **fields):
        """Wins a game in `ms`. The `moves` are played between the first reveal and the last."""
        game = self.start(token, **fields)
        for move in moves:
            game.do(*move)
        self.now += ms
        assert game.do("reveal", 0, 8)["status"] == "won"
        return game

    def top(self, **query):
        items = self.api.read("/v1/leaderboards/beginner", **query)["items"]
        assert [item["rank"] for item in items] == list(range(1, len(items) + 1))
        return [(item["name"], item["elapsed_ms"]) for item in items]

    def stats(self, token):
        return self.api.read("/v1/players/me/stats", token)["items"]
