"""These tests check that jobs are finished even if a process dies or another job fails."""

import signal
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx
import pytest

from service.app import JOB_KINDS
from tests.support.api import ADMIN_KEY, bearer, ok
from tests.support.arena import KNOWN_BOARDS, click, win
from tests.support.provider import running_provider, sign_in
from tests.support.server import Server, patched_command, wait_for
from tests.support.sql import query

pytestmark = pytest.mark.process

# This patch makes each job take several steps, and makes matches open at once.
SMALL_STEPS = (
    KNOWN_BOARDS
    + """
import service.features.challenges.entrants, service.features.games.retention
from service.features.challenges import final_ranks
final_ranks.MAX_COUNTED_ENTRANTS, final_ranks.RANKS_PER_STEP = 0, 1
service.features.challenges.entrants.CHALLENGES_PER_STEP = 1
service.features.games.listing.GAMES_PER_STEP = 1
service.features.games.retention._GAMES_PER_STEP = 1
service.features.tournaments.closing.GAMES_PER_STEP = 1
service.features.matchmaking.repository.COUNTDOWN_MS = 0
service.features.matchmaking.pairing._ANYONE_AFTER_S = 0
"""
)
NO_JOBS = """
import service.db.jobs
service.db.jobs.next_of_each = service.db.jobs.first_of_subject = lambda *_: []
"""
# This patch records each step of a job, in that step's transaction. Once the file `armed` exists,
# the process dies just before it commits the end of a job. That happens only once for each kind of
# job.
DYING = """
import os, pathlib, service.db.jobs as jobs
take_step, folder = jobs.take_step, pathlib.Path({folder!r})
def noted(connection, kind, job):
    connection.exec_driver_sql(
        f"INSERT INTO steps VALUES ('{{job.name}}', '{{job.subject}}', {{job.version}})"
    )
    is_last = take_step(connection, kind, job)
    if is_last and not (folder / kind.name).exists():
        (folder / kind.name).touch()
        os.kill(os.getpid(), 9)
    return is_last
next_of_each, jobs.take_step = jobs.next_of_each, noted
jobs.next_of_each = lambda *both: next_of_each(*both) if (folder / "armed").exists() else []
"""
# This patch stalls the job runner after two steps of updating a player's standings.
STALLING = """
import asyncio, service.db.job_runner as runner
take_step, steps = runner.JobRunner._take_step, []
async def stall(self, job):
    steps.append(job.name)
    await (asyncio.sleep(60) if steps.count("refresh_standings") > 2 else take_step(self, job))
runner.JobRunner._take_step = stall
"""


def later(minutes):
    return f"""
import service.runtime.clock as clock
real_ms = clock.now_ms
clock.now_ms = lambda: real_ms() + {60_000 * minutes}
"""


def server(database_url, *patches, **settings):
    command = patched_command(SMALL_STEPS + "".join(patches))
    settings |= {"admin_key": ADMIN_KEY, "max_human_speed": "off"}
    return Server(database_url, command=command, **settings)


def pending(database_url):
    return {name for (name,) in query(database_url, "SELECT name FROM jobs")}


def ahead_in_a_match(api, leader, other):
    match = api.match(leader["token"], other["token"])
    click(match.game_of(leader["token"]))
    return match


@pytest.mark.full_only
def test_each_kind_of_job_is_finished_exactly_once_after_a_kill(database_url, tmp_path):
    with (
        running_provider() as provider,
        server(database_url, NO_JOBS, **provider.settings) as first,
    ):
        api = first.api
        ada, bob, cheat, leaver = (api.player(name=name, public=True) for name in "abcd")
        trial = api.challenge(ada["token"], duration_s=600)
        games = [trial.enter(each["token"]) for each in (ada, bob, cheat)]
        for game in games:
            win(game)
        win(api.match(cheat["token"], leaver["token"]).game_of(cheat["token"]))
        match = ahead_in_a_match(api, ada, bob)
        tournament = api.tournament(leaver["token"], duration_s=600)
        for player in (ada, cheat, leaver, bob):
            tournament.enter(player["token"])
            tournament.deal(player["token"], 2)
        for player in (cheat, leaver) * 2:
            api.game(token=player["token"])
        api.moderate(cheat, banned=True)
        ok(api.delete("/v1/players/me", headers=bearer(leaver["token"])), 204)
        ok(api.post("/v1/games", headers={"Idempotency-Key": str(uuid4())}), 201)
        ok(sign_in(api, provider.id_token("somebody")))
    query(database_url, "CREATE TABLE steps (name text, subject text, version bigint)")

    patches = later(minutes=120), DYING.format(folder=str(tmp_path))
    for _ in JOB_KINDS:
        with server(database_url, *patches) as doomed:
            (tmp_path / "armed").touch()
            assert doomed.process.wait(60) == -signal.SIGKILL
        (tmp_path / "armed").unlink()
    assert all((tmp_path / kind.name).exists() for kind in JOB_KINDS)
    with server(database_url, *patches) as one, server(database_url, *patches) as two:
        (tmp_path / "armed").touch()
        wait_for(lambda: not pending(database_url))
        assert {line["level"] for line in one.log() + two.log()} == {"info"}
        api = one.api
        assert match.through(api).table("name", "rating_change") == [("a", 106), ("b", -106)]
        [rating] = api.read("/v1/players/me/stats", ada["token"])["ratings"]
        assert (rating["rating"], rating["matches"]) == (1606, 1)
        assert trial.through(api).read()["entrants"] == 2
        assert sorted(trial.through(api).table("name")) == [("a",), ("b",)]
        assert tournament.through(api).table("name", "dealt") == [("a", 2), ("b", 2)]
        listed = [game["tournament_id"] for game in api.all_pages("/v1/games")]
        assert listed == [tournament.id] * 4 + [None] * 4
    steps = query(database_url, "SELECT * FROM steps")
    assert len(steps) == len(set(steps)) > 2 * len(JOB_KINDS)
    for table, condition in {
        "games": f"player_id = '{cheat['id']}' AND listing IS NOT NULL",
        "ratings": f"player_id = '{cheat['id']}' AND league <> 2",
        "entrants": f"game_id IN ('{games[0].id}', '{games[1].id}') AND final_rank IS NULL",
        "players": f"id = '{leaver['id']}'",
        "idempotency_keys": "true",
        "used_id_tokens": "true",
    }.items():
        assert query(database_url, f"SELECT 1 FROM {table} WHERE {condition}") == [], table


@pytest.mark.parametrize("banned", [True, False], ids=["ban", "unban"])
@pytest.mark.full_only
def test_a_ban_that_is_cut_by_a_kill_is_logged_and_finished_after_the_restart(database_url, banned):
    with server(database_url) as first:
        cheat = first.api.player()
        trials = [first.api.challenge(cheat["token"]) for _ in range(5)]
        for trial in trials:
            trial.enter(cheat["token"])
        first.api.moderate(cheat, banned=not banned)

    def listed_in(api):
        return sum(trial.through(api).standings()["total"] for trial in trials)

    with server(database_url, STALLING) as doomed, ThreadPoolExecutor(1) as moderator:
        sent = moderator.submit(doomed.api.moderate, cheat, banned=banned)
        wait_for(lambda: listed_in(doomed.api) == (3 if banned else 2))
        [line] = wait_for(lambda: doomed.logged("admin_updated_player"))
        doomed.kill()
    assert (line["player_id"], line["changes"]) == (cheat["id"], {"banned": banned})
    assert isinstance(sent.exception(), httpx.TransportError)
    with server(database_url) as restarted:
        [line] = wait_for(lambda: restarted.logged("job_finished"))
        assert (line["job"], line["subject"]) == ("refresh_standings", cheat["id"][:8])
        assert listed_in(restarted.api) == (0 if banned else 5)


def test_a_match_that_cannot_be_settled_holds_up_nothing_and_is_tried_again(database_url):
    with server(database_url) as first:
        players = [first.api.player() for _ in range(4)]
        broken, sound = (ahead_in_a_match(first.api, *players[n : n + 2]) for n in (0, 2))
    rating_of_leader = f"FROM ratings WHERE player_id = '{players[0]['id']}'"
    query(database_url, f"CREATE TABLE kept AS SELECT * {rating_of_leader}")
    query(database_url, f"DELETE {rating_of_leader}")

    with server(database_url, later(minutes=11)) as node:
        api = node.api
        wait_for(lambda: sound.through(api).read()["winner_id"])
        failures = wait_for(lambda: node.logged("job_failed")[1:] and node.logged("job_failed"))
        assert [(line["job"], line["subject"], line["retry_in_s"]) for line in failures[:2]] == [
            ("close_challenge", broken.id[:8], seconds) for seconds in (1, 2)
        ]
        assert "KeyError" in failures[0]["exception"]
        counted = api.get("/metrics").text.partition('job_failures_total{job="close_challenge"} ')
        assert float(counted[2].split()[0]) >= 2
        assert broken.through(api).read()["outcome"] is None
        assert api.change(players[1], name="Still free")["name"] == "Still free"

        query(database_url, "INSERT INTO ratings SELECT * FROM kept")
        assert wait_for(lambda: broken.through(api).read()["outcome"], 90) == "ahead"
