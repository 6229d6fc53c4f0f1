import os
import signal
import subprocess
import time

import pytest
from sqlalchemy import update

from service.cli.prune import prune_before
from service.db.connections import operating_on
from service.db.migrate import migrate
from service.db.tables import challenges
from service.db.urls import parse_url
from service.features.games import retention
from service.runtime import clock
from tests.support.api import bearer, ok, refused
from tests.support.load import Load
from tests.support.population import answers, check_shared_boards, populate
from tests.support.server import Server, environment, patched_command, run_command, wait_for

pytestmark = pytest.mark.process

DAY_MS = 86_400_000
NO_COUNTDOWN = "import service.features.matchmaking.repository as it; it.COUNTDOWN_MS = 0"


def succeeds(*arguments, **settings):
    done = run_command(*arguments, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fails(*arguments, **settings):
    done = run_command(*arguments, **settings)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def test_a_backup_taken_under_load_opens_whole(sqlite_url, tmp_path, start_api):
    copy = tmp_path / "copy.db"
    with Server(sqlite_url, command=patched_command(NO_COUNTDOWN)) as server:
        questions = populate(server.api)
        expected = answers(server.api, questions)
        with Load([server]) as load:
            load.wait_for_moves()
            answered_before = list(load.answered)
            succeeds("backup", copy, database_url=sqlite_url)
            load.wait_for_moves()
        assert set(load.statuses) == {200}
    assert [path.name for path in tmp_path.glob("*copy*")] == ["copy.db"]
    restored = start_api(f"sqlite:///{copy}")
    assert answers(restored, questions) == expected
    load.check(restored, answered_before)
    check_shared_boards(restored, questions)


def test_a_backup_overwrites_nothing_unasked(sqlite_url, tmp_path):
    copy = tmp_path / "copy.db"
    assert "no database" in fails("backup", copy, database_url=sqlite_url)
    assert list(tmp_path.iterdir()) == []
    succeeds("migrate", database_url=sqlite_url)
    copy.write_text("precious")
    assert "--overwrite" in fails("backup", copy, database_url=sqlite_url)
    assert copy.read_text() == "precious"
    itself = ("backup", tmp_path / "games.db", "--overwrite")
    assert "database itself" in fails(*itself, database_url=sqlite_url)
    assert "Cannot write" in fails("backup", tmp_path / "no/folder.db", database_url=sqlite_url)
    assert "Cannot write" in fails("backup", tmp_path / ("x" * 300), database_url=sqlite_url)
    os.mkfifo(tmp_path / "pipe")
    assert "regular" in fails("backup", tmp_path / "pipe", "--overwrite", database_url=sqlite_url)
    succeeds("backup", copy, "--overwrite", database_url=sqlite_url)
    assert copy.read_bytes().startswith(b"SQLite format 3")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("*.db")} == {0o600}


# This patch makes the backup stall after its first page.
SLOW_BACKUP = """
import signal, time, service.cli.maintenance, service.db.backup
signal.signal(signal.SIGHUP, signal.SIG_DFL)
service.db.backup._PAGES_PER_STEP = 1
service.cli.maintenance._progress_lines = lambda: lambda *_: time.sleep(30)
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.full_only
def test_a_backup_that_is_stopped_leaves_nothing(sqlite_url, tmp_path, number):
    migrate(parse_url(sqlite_url))
    folder = tmp_path / "backups"
    folder.mkdir()
    command = [*patched_command(SLOW_BACKUP), "backup", folder / "copy.db"]
    with subprocess.Popen(command, env=environment(database_url=sqlite_url)) as backup:
        wait_for(lambda: list(folder.glob("*/partial.db")))
        backup.send_signal(number)
        assert backup.wait(30) == 1
    assert list(folder.iterdir()) == []


@pytest.mark.full_only
def test_after_a_copy_there_and_back_everything_answers_the_same(
    sqlite_url, database_url, tmp_path, start_api
):
    source = start_api(sqlite_url)
    questions = [*populate(source), ("/v1/leaderboards/beginner?no_guess=true&period=day", None)]
    # This game's log has more rows than the copy moves in one step.
    long_game = source.game()
    for _ in range(6):
        ok(long_game.batch(*[("flag", 0, 0), ("unflag", 0, 0)] * 500))
    questions.append((f"{long_game.path}/moves?limit=1000&cursor=m4500", None))
    back = f"sqlite:///{tmp_path}/back.db"

    assert "players 3" in succeeds("copy", sqlite_url, database_url)
    succeeds("copy", database_url, back)

    copied = start_api(database_url)
    expected = answers(source, questions)
    assert answers(copied, questions) == answers(start_api(back), questions) == expected
    check_shared_boards(copied, questions)
    # New rows must get keys that come after those of the copied rows.
    assert copied.game(token=copied.player()["token"], no_guess=True).win_by_logic()["result"]
    assert copied.tournament(copied.player()["token"]).read()["entrants"] == 0
    assert copied.daily("expert").created["entrants"] == 0
    assert copied.match(*(copied.player()["token"] for _ in range(2))).created["entrants"] == 2
    assert "needs an empty one" in fails("copy", sqlite_url, database_url)
    assert "no database" in fails("copy", f"sqlite:///{tmp_path}/typo.db", database_url)


def test_prune_removes_only_what_is_old_and_nobodys(database_url, start_api, monkeypatch):
    api = start_api(database_url)
    with monkeypatch.context() as past:
        past.setattr(clock, "now_ms", lambda: int(time.time() * 1000) - 40 * DAY_MS)
        idle, playing, finishing = (api.player()["token"] for _ in range(3))
        named = api.player(name="kept")["token"]
        doomed = [api.game(), api.game(), api.game(token=idle)]
        doomed[0].do("flag", 0, 0)
        revived, named_game, old_of_playing = (
            api.game(),
            api.game(token=named),
            api.game(token=playing),
        )
    revived.do("flag", 0, 0)
    finished = api.game(token=finishing, no_guess=True)
    finished.win_by_logic()
    ok(finished.delete(), 204)
    kept = [revived, named_game, old_of_playing, api.game(token=playing), api.game()]
    newcomer = api.player()["token"]

    said = succeeds("prune", "--older-than", "30d", "--dry-run", database_url=database_url)
    assert said == "Would remove 2 ownerless games and 1 idle guest.\n"
    assert all(api.get(game.path).status_code == 200 for game in doomed)
    said = succeeds("prune", "--older-than", "30 Days", database_url=database_url)
    assert said == "Removed 2 ownerless games and 1 idle guest.\n"

    assert [api.get(game.path).status_code for game in doomed + kept] == [404] * 3 + [200] * 5
    tokens = (idle, playing, finishing, named, newcomer)
    statuses = [api.get("/v1/players/me", headers=bearer(token)).status_code for token in tokens]
    assert statuses == [401, 200, 200, 200, 200]


def test_prune_removes_old_challenges_that_have_no_entrant_left(club):
    api = club.api
    club.now = int(time.time() * 1000) - 40 * DAY_MS
    idle, hosting, entering, named = club.join(), club.join(), club.join(), club.join("kept")
    empty, emptied, played = api.daily(), api.challenge(idle), api.challenge(idle)
    for challenge, token in (emptied, idle), (played, idle), (played, named):
        challenge.enter(token)
    # These challenges were last used long ago, but will have closed only recently.
    hosted, entered = (api.challenge(host, duration_s=30 * 86_400) for host in (hosting, named))
    entered.enter(entering)

    def prune(*flags):
        return succeeds("prune", "--older-than", "30d", *flags, database_url=api.database_url)

    said = "Removed 0 ownerless games and 1 idle guest.\nRemoved 2 empty challenges.\n"
    assert prune("--dry-run") == said.replace("Removed", "Would remove")
    assert prune() == said
    assert [api.get(each.path).status_code for each in (empty, emptied)] == [404, 404]
    assert (played.table("name"), played.read()["host_id"]) == ([("kept",)], None)
    assert (hosted.read()["host_id"] is not None, entered.read()["entrants"]) == (True, 1)


def test_prune_keeps_ratings_a_rematch_that_is_named_and_a_guest_in_the_queue(club):
    api = club.api
    club.now = int(time.time() * 1000) - 40 * DAY_MS
    named, idle, waiting = club.join("kept"), club.join(), club.join()
    match = api.match(named, idle)
    club.now += 6_000
    match.game_of(named).win_by_logic()
    rematch = ok(match.send("rematch", idle), 201)["id"]
    ratings = api.read("/v1/players/me/stats", named)["ratings"]
    club.now = int(time.time() * 1000)
    api.queue(waiting)
    said = succeeds("prune", "--older-than", "30d", "--owned-games", database_url=api.database_url)
    assert said.startswith("Removed 0 ownerless games and 1 idle guest.")
    assert api.read(f"/v1/challenges/{rematch}")["id"] == match.read()["next_id"]
    assert match.table("name", "rank", "rating_change") == [("kept", 1, 106)]
    assert api.read("/v1/players/me/stats", named)["ratings"] == ratings
    assert api.read("/v1/players/me", waiting)["name"] is None


def test_prune_keeps_a_guest_who_is_in_a_game_that_goes_on(club):
    api = club.api
    club.now = int(time.time() * 1000) - 40 * DAY_MS
    owner, guests = club.join("kept"), [club.join(), club.join()]
    games = [api.game(token=owner, coop=True) for _ in guests]
    for game, guest in zip(games, guests, strict=True):
        ok(game.played_by(guest).join(game.invite()))
    club.now = int(time.time() * 1000)
    games[0].do("flag", 0, 0)
    said = succeeds("prune", "--older-than", "30d", database_url=api.database_url)
    assert said == "Removed 0 ownerless games and 1 idle guest.\n"
    assert [len(game.read()["members"]) for game in games] == [2, 1]


def test_prune_removes_old_puzzles_and_keeps_the_training(club):
    api = club.api
    club.now = int(time.time() * 1000) - 40 * DAY_MS
    named, idle, learner = club.join("kept"), club.join(), club.join()
    owners = (None, idle, named, None, learner)
    ownerless, of_idle, of_named, *answered_late = (
        api.puzzle(each, theme="single") for each in owners
    )
    of_named.solve()
    club.now = int(time.time() * 1000)
    for puzzle in answered_late:
        puzzle.solve()

    def prune(*flags):
        return succeeds("prune", "--older-than", "30d", *flags, database_url=api.database_url)

    def statuses():
        every = (ownerless, of_idle, of_named, *answered_late)
        return [api.get(puzzle.path).status_code for puzzle in every]

    said = "Removed 0 ownerless games and 1 idle guest.\nRemoved 1 puzzle.\n"
    assert prune("--dry-run") == said.replace("Removed", "Would remove")
    assert (prune(), statuses()) == (said, [404, 404, 200, 200, 200])
    assert prune("--owned-games").endswith("Removed 1 puzzle.\n")
    assert statuses() == [404, 404, 404, 200, 200]
    assert api.read("/v1/players/me/training", named)["items"][0]["solved"] == 1


def test_prune_removes_owned_games_on_request_and_keeps_what_they_counted_for(club):
    api = club.api
    club.now = int(time.time() * 1000) - 40 * DAY_MS
    named, idle, guest = club.join("kept"), club.join(), club.join()
    closed, running = api.challenge(named), api.challenge(named, duration_s=30 * 86_400)
    entry = closed.enter(named)
    entry.do("reveal", **entry.created["start"])
    beaten = club.win(named, 900, ("question", 0, 4))
    doomed = [beaten, club.start(named), entry, club.win(guest, 500)]
    kept = [club.win(named, 800), running.enter(named)]
    club.start(idle)
    club.now = int(time.time() * 1000)
    kept.append(api.game(token=guest))
    # Keep the challenge open for longer than a real one can be, so that its game becomes old.
    with operating_on(parse_url(api.database_url)) as connection:
        prolonging = update(challenges).where(challenges.c.id == running.id)
        connection.execute(prolonging, {"closes_at": club.now + DAY_MS})

    def figures():
        return club.stats(named), club.top(), closed.table("name", "safe_left"), running.standings()

    def prune(*flags):
        arguments = ("prune", "--older-than", "30d", "--owned-games", *flags)
        return succeeds(*arguments, database_url=api.database_url)

    before = figures()
    said = "Removed 0 ownerless games and 1 idle guest.\nRemoved 4 owned games.\n"
    assert prune("--dry-run") == said.replace("Removed", "Would remove")
    assert prune() == said
    assert [api.get(game.path).status_code for game in doomed + kept] == [404] * 4 + [200] * 3
    assert figures() == before
    refused(closed.send("games", named), 409, "already_entered")


def test_prune_works_in_small_steps_and_spares_a_game_played_meanwhile(
    database_url, start_api, monkeypatch
):
    monkeypatch.setattr(retention, "_GAMES_PER_STEP", 2)
    api = start_api(database_url)
    games = [api.game() for _ in range(6)]
    time.sleep(0.01)
    steps = []

    def report(_stage, done, _total):
        steps.append(done)
        games[-1].do("flag", 0, 0)

    pruned = prune_before(parse_url(database_url), int(time.time() * 1000), report)
    assert pruned == (5, 0, 0, 0, 0, 0)
    assert steps == [2, 4, 5]


@pytest.mark.parametrize("age", ["30", "6M", "3 months", "-1d", "1.5d"])
def test_an_age_needs_a_known_unit(sqlite_url, age):
    done = run_command("prune", f"--older-than={age}", database_url=sqlite_url)
    assert (done.returncode, "like 12h, 90d or 4w" in done.stderr) == (2, True)
