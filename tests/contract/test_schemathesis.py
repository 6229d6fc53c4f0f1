"""Schemathesis sends valid and invalid requests. No reply may be a 500 or contradict the spec."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.api import ADMIN_KEY
from tests.support.postgres import find_programs

pytestmark = pytest.mark.process

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
# Made-up ids would only ever get a 404, so most requests use real ids.
CONFIG = """
[dictionaries.games]
values = {ids}

[dictionaries.challenges]
values = {challenge_ids}

[dictionaries.puzzles]
values = {puzzle_ids}

[dictionaries.tournaments]
values = {tournament_ids}

[parameters]
"path.id" = {{ dictionary = "games", probability = 0.9 }}

[[operations]]
include-path-regex = "^/v1/challenges/"
parameters = {{ "path.id" = {{ dictionary = "challenges", probability = 0.9 }} }}

[[operations]]
include-path-regex = "^/v1/puzzles/"
parameters = {{ "path.id" = {{ dictionary = "puzzles", probability = 0.9 }} }}

[[operations]]
include-path-regex = "^/v1/tournaments/"
parameters = {{ "path.id" = {{ dictionary = "tournaments", probability = 0.9 }} }}

[[operations]]
include-path = "/v1/moves"
parameters = {{ "body.games[*].id" = {{ dictionary = "games", probability = 0.9 }} }}
"""


def games_in_every_status(api, token):
    games = [api.game(token=token, preset="expert", seed=seed) for seed in range(8)]
    for game in games[2:]:
        game.do("reveal", 0, 0)
    games[2].do("pause")
    games[3].do("resign")
    won, lost = api.game("001"), api.game("001")
    won.do("reveal", 0, 0)
    lost.do("reveal", 0, 2)
    return [*games, won, lost, api.game(no_guess=True), api.game(token=api.player()["token"])]


@pytest.fixture
def strictest_url(request, sqlite_url):
    """Prefers PostgreSQL, which finds more bugs because it refuses values that SQLite accepts."""
    return request.getfixturevalue("postgres").new_database() if find_programs() else sqlite_url


@pytest.mark.postgres
@pytest.mark.full_only
def test_schemathesis_finds_nothing(start_api, strictest_url, tmp_path):
    api = start_api(strictest_url, rate_limits=False)
    token = api.player(name="fuzzed")["token"]
    other = api.player(name="fuzzed too", public=True)
    games = games_in_every_status(api, token)
    challenges = [api.challenge(token), api.challenge(token, kind="race"), api.daily()]
    for challenge in challenges:
        challenge.enter(other["token"])
    tournaments = [api.tournament(host, boards=300) for host in (token, token, other["token"])]
    for tournament in tournaments:
        tournament.enter(token)
    tournaments[0].close()
    tournaments.append(api.tournament(token, seats=1))
    (tmp_path / "schemathesis.toml").write_text(
        CONFIG.format(
            ids=[other["id"]] * 3 + [game.id for game in games],
            challenge_ids=[challenge.id for challenge in challenges],
            tournament_ids=[tournament.id for tournament in tournaments],
            puzzle_ids=[api.puzzle(owner).id for owner in (None, token, other["token"])],
        )
    )
    versions_before = sum(game.read()["version"] for game in games)

    def run(*selection, token=token):
        done = subprocess.run(
            [
                Path(sys.executable).with_name("schemathesis"),
                *("run", str(api.base_url.join("/openapi.json")), "--no-color"),
                *("--seed=1", "--max-examples=20", "--generation-database=none"),
                *("--phases=examples,coverage,fuzzing", "--checks", ",".join(CHECKS)),
                *("--suppress-health-check=all", "--header", f"Authorization: Bearer {token}"),
                *selection,
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr

    # Operations that end something run last. Streams are left out, as they may never end.
    last = "resign|deleteGame|closeTournament|deleteMe|revokeToken"
    run("--exclude-operation-id-regex", f"^({last}|watchGame|watchEvents|admin.*)$")
    assert sum(game.read()["version"] for game in games) > versions_before
    assert any(challenge.read(token)["game_id"] for challenge in challenges)
    assert any(tournament.standings(token)["me"]["dealt"] for tournament in tournaments[:3])
    run("--include-operation-id-regex", "^admin", token=ADMIN_KEY)
    run("--include-operation-id-regex", f"^({last})$")
