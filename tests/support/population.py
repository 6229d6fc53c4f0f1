"""This module fills a database with some of every kind of data, and reads all of it back."""

from unittest.mock import patch
from uuid import uuid4

from tests.support.api import RemoteGame, RemoteTournament, bearer, ok
from tests.support.replay_files import evf_file, send_replay
from tests.support.server import wait_for


def populate(api):
    """Creates the data, and returns the reads that show it, as pairs of a path and a token."""
    tokens = [
        api.player(**fields)["token"]
        for fields in ({"name": "Zoë 地雷", "public": True}, {"name": "bot", "bot": True}, {})
    ]
    person, bot, guest = tokens
    tokens.append(ok(api.post("/v1/players/me/tokens", headers=bearer(person)), 201)["token"])

    ready, paused, lost = (api.game("0010/0000/0001", token) for token in (None, guest, None))
    ready.do("flag", 0, 2)
    for game in (paused, lost):
        ok(game.batch(("reveal", 2, 0), ("flag", 0, 3), ("question", 2, 3)))
    paused.do("hint")
    paused.do("pause")
    lost.do("reveal", 0, 2)
    playing = api.game(seed=2**53 - 1, preset="expert", protect_flags=True, first_click="opening")
    ok(playing.batch(*[("reveal", 15, 29)] * 2, sender="kept", seq=1))
    resigned = api.game(token=person, preset="intermediate")
    resigned.do("reveal", 0, 0)
    resigned.do("reveal", 0, 0)
    resigned.do("resign")
    won = [api.game(token=token, no_guess=True) for token in (person, person, bot, guest)]
    for action in ("flag", "unflag"):
        won[1].do(action, 0, 0)
    for game in won:
        game.win_by_logic()
    ok(won.pop(0).delete(), 204)
    walked_away = api.game(token=person, no_guess=True, preset="intermediate")
    walked_away.do("reveal", **walked_away.created["start"])
    ok(walked_away.delete(), 204)
    resigned_too = api.game(token=person, no_guess=True, preset="intermediate")
    resigned_too.do("reveal", **resigned_too.created["start"])
    resigned_too.do("resign")
    unstarted = [api.game(seed=7), api.game(token=bot, no_guess=True)]

    again = api.game(from_game=lost.id, at_version=lost.read()["version"] - 1)
    again.do("resign")

    file = evf_file("0010/0000/0001", "left 2 0", 200, "right 0 3", 150, "left 0 2")
    imported = RemoteGame(api, ok(send_replay(api, file, person), 201))

    race = api.challenge(person, kind="race")
    racing = [race.enter(token) for token in (person, guest, bot)]
    race.start()
    racing[0].win_by_logic()
    ok(racing[1].batch(("reveal", 4, 4)))
    racing[1].do("resign")
    ok(racing.pop().delete(), 204)

    rematch = ok(race.send("rematch", guest), 201)
    daily = api.daily()
    daily.enter(guest).win_by_logic()
    missed = api.game(token=guest, from_challenge=race.id)
    # The patch skips the match's countdown if the server runs in this process.
    with patch("service.features.matchmaking.repository.COUNTDOWN_MS", 0):
        match = api.match(guest, person)
    wait_for(lambda: match.read()["status"] == "open")
    matched = [match.game_of(token) for token in (person, guest)]
    ok(matched[1].batch(("reveal", 4, 4)))
    matched[0].win_by_logic()
    matched[1].do("resign")
    api.queue(bot, preset="expert")

    keyed = bearer(guest) | {"Idempotency-Key": str(uuid4())}
    ok(api.post("/v1/games", json={"layout": ["001"]}, headers=keyed), 201)
    ok(api.delete("/v1/queue", headers=bearer(guest)), 204)

    together = api.game("0010/0000/0001", person, lives=2, forgiving=True, coop=True)
    code = together.invite()
    for token in (bot, guest):
        ok(together.played_by(token).join(code))
        ok(
            together.played_by(token).batch(
                ("reveal", 2, 0), ("reveal", 0, 2), sender="kept", seq=1
            )
        )
    bot_id = api.read("/v1/players/me", bot)["id"]
    ok(together.played_by(bot).remove(bot_id), 204)
    together.do("resign")

    # Together, these themes cover every kind of reason that a puzzle can store.
    themes = ("single", "1-1", "1-2-1", "reduction", "mine_count", "enumeration", "guess")
    puzzles = [api.puzzle(person, theme=theme) for theme in themes]
    for puzzle in puzzles:
        puzzle.solve()
    puzzles += [api.puzzle(guest, theme="pair"), api.puzzle(from_game=lost.id), api.puzzle(bot)]
    puzzles[-3].fail()

    closed, dealt = _closed_tournament(api, person, bot)
    still_open = [_open_tournament(api, guest, bot, no_guess) for no_guess in (False, True)]

    public = {racing[0].id, matched[0].id, dealt[0].id}
    wait_for(lambda: public <= {game["id"] for game in api.all_pages("/v1/games")})

    games = [ready, playing, paused, lost, resigned, *won, *unstarted, again, *racing, together]
    games += [missed, *matched, *dealt, imported]
    return [
        *((each.path, person) for each in (race, match)),
        *((f"{each.path}/standings", guest) for each in (race, match, daily)),
        (f"/v1/challenges/{rematch['id']}/standings", None),
        *((game.path + tail, None) for game in games for tail in ("", "/moves?limit=1000")),
        *(
            (f"/v1/players/me{tail}", token)
            for token in tokens
            for tail in ("", "/games", "/stats", "/tokens", "/training", "/games?joined=true")
        ),
        # The daily is left out, because it will have closed when a recorded database is read.
        *(
            (f"/v1/players/me/{tail}", person)
            for tail in ("records", "challenges?kind=match", "challenges?kind=race")
        ),
        *(
            (f"{path}by={by}&no_flags={no_flags}", person)
            for path in ("/v1/players/me/records?", "/v1/leaderboards/beginner?no_guess=true&")
            for by in ("time", "speed", "efficiency")
            for no_flags in ("false", "true")
        ),
        *((each.path + tail, bot) for each in (closed, *still_open) for tail in ("", "/standings")),
        (f"{closed.path}/games?player_id={bot_id}", person),
        ("/v1/players/me/tournaments", person),
        *((puzzle.path, None) for puzzle in puzzles),
        ("/v1/games", None),
        ("/v1/leaderboards/beginner?no_guess=true", person),
        ("/v1/leaderboards/beginner?no_guess=true&bots=true", bot),
    ]


def _closed_tournament(api, person, bot):
    """Returns a closed tournament and its games. Only one of the person's two wins counts."""
    fields = {"name": "周末 Cup", "no_guess": True, "boards": 4, "counted": 1, "bots": True}
    tournament = api.tournament(person, **fields)
    for token in (person, bot):
        tournament.enter(token)
    games = [*tournament.deal(person, 3), *tournament.deal(bot, 2)]
    for game in games[:2]:
        game.win_by_logic()
    ok(api.bulk((games[3].id, [("reveal", 4, 4)]), token=bot))
    games[3].do("resign")
    ok(games.pop().delete(), 204)
    tournament.close()
    return tournament, games


def _open_tournament(api, host, other, no_guess):
    """Returns an open tournament with shared boards, in which only the host has been dealt one.

    That game is not started, so it reads the same after the tournament has closed.
    """
    fields = {"preset": "intermediate", "same_boards": True, "seats": 3, "bots": True}
    tournament = api.tournament(host, no_guess=no_guess, **fields)
    for token, code in zip((host, other), tournament.created["invitations"], strict=False):
        tournament.enter(token, code=code)
    tournament.deal(host)
    return tournament


def check_shared_boards(api, questions):
    """Checks that each open tournament still deals the board that it dealt in `populate`."""
    tokens = [token for path, token in questions if path == "/v1/players/me"]
    _, bot, guest, _ = tokens
    first, second = api.read("/v1/players/me/tournaments", guest)["items"]
    for tournament in (RemoteTournament(api, each, guest) for each in (first, second)):
        games = [*tournament.deal(guest), *tournament.deal(bot)]
        tournament.close()
        for game in games:
            game.do("reveal", **game.created["start"])
        earlier, later = (game.do("resign")["board"] for game in games)
        assert earlier == later
        assert "".join(later).count("M") == 40


def answers(api, questions):
    replies = [ok(api.get(path, headers=bearer(token))) for path, token in questions]
    for reply in replies:
        if reply.get("status") == "playing":
            # The game's clock is running, so this field differs with each read.
            del reply["elapsed_ms"]
        if reply.get("status") == "open" and "boards" in reply:
            # This tournament will have closed when a recorded database is read.
            del reply["status"]
        # The fields that are removed here depend on the current time.
        items = reply.get("items", ())
        for each in (reply, *items, *(item.get("challenge", {}) for item in items)):
            each.pop("now", None)
            each.pop("daily_streak", None)
    return replies
