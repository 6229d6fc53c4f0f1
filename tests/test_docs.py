import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from service.cli.main import main
from service.errors import Code
from service.settings import Settings
from tests.support.api import ADMIN_KEY, bearer, ok
from tests.support.recipes import recipe
from tests.support.replay_files import LOST_GAME
from tests.support.server import Server, run_command

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return (ROOT / page).read_text("utf-8")


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_readmes_curl_game_runs_as_printed(start_api, sqlite_url):
    [script] = re.findall(r"```sh\n(ID=.*?)```", text_of("README.md"), re.DOTALL)
    address = start_api(sqlite_url).base_url.netloc.decode()
    said = subprocess.check_output(
        ["sh", "-ec", script.replace("127.0.0.1:8000", address)], text=True
    )
    assert '{"row":4,"col":4,"symbol":"0"}' in said
    assert re.search(r"^4 \| (. ){4}  ", said, re.MULTILINE)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
@pytest.mark.full_only
def test_the_match_with_curl_runs_as_printed(start_api, sqlite_url):
    [script] = re.findall(r"```sh\n(.*?)```", text_of("docs/matches.md"), re.DOTALL)
    address = start_api(sqlite_url).base_url.netloc.decode()
    said = subprocess.check_output(["sh", "-ec", script.replace("localhost:8000", address)])
    waiting, game, standings = map(json.loads, said.splitlines())
    assert (waiting["challenge_id"], game["board"][4][4], standings["total"]) == (None, "0", 2)


@pytest.mark.process
@pytest.mark.skipif(
    not (shutil.which("curl") and shutil.which("jq")), reason="it needs curl and jq"
)
@pytest.mark.sqlite_only
def test_the_import_with_curl_runs_as_printed(api, tmp_path):
    (tmp_path / "game.evf").write_bytes(LOST_GAME)
    script = re.findall(r"```sh\n(.*?)```", text_of("docs/replays.md"), re.DOTALL)[0]
    script = script.replace("localhost:8000", api.base_url.netloc.decode())
    review = json.loads(subprocess.check_output(["sh", "-ec", script], cwd=tmp_path))
    assert review["moves"][-1]["verdict"] == "blunder"


def test_ci_ends_with_the_readmes_test_command_and_leaves_nothing_out():
    [command] = re.findall(r"&& (\.uv/bin/uv run .*pytest)", text_of("README.md"))
    assert text_of(".ci/run").splitlines()[-1] == f"{command} --full --no-skips"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", each.lower().replace(" ", "-")) for each in headings
            ]


def test_every_setting_command_and_error_code_is_documented():
    names = [f"`MINESWEEPER_{name.upper()}`" for name in Settings.model_fields]
    names += [f"`minesweeper {name}" for name in main.commands]
    assert [name for name in names if name not in text_of("docs/configuration.md")] == []
    assert [code for code in Code if f"`{code}`" not in text_of("docs/api.md")] == []


@pytest.mark.process
@pytest.mark.skipif(
    not (shutil.which("curl") and shutil.which("jq")), reason="it needs curl and jq"
)
def test_the_bans_and_deletions_since_a_backup_are_applied_again_from_the_log(sqlite_url, tmp_path):
    script = recipe("fromjson")
    with Server(sqlite_url, admin_key=ADMIN_KEY) as before:
        api = before.api
        banned, pardoned, leaver, removed = (api.player(name=name) for name in "abcd")
        assert run_command("backup", tmp_path / "old.db", database_url=sqlite_url).returncode == 0
        for player in (banned, pardoned, api.player()):
            api.moderate(player, banned=True)
        api.moderate(pardoned, banned=False)
        api.moderate(banned, name="renamed")
        ok(api.delete("/v1/players/me", headers=bearer(leaver["token"])), 204)
        ok(api.admin("DELETE", f"/players/{removed['id']}"), 204)
        before.log()
        (tmp_path / "log").write_text(f"A line from systemd\n{before.log_path.read_text()}")
    with Server(f"sqlite:///{tmp_path}/old.db", admin_key=ADMIN_KEY) as restored:
        script = script.replace("127.0.0.1:8000", restored.api.base_url.netloc.decode())
        given = {"LOG": str(tmp_path / "log"), "MINESWEEPER_ADMIN_KEY": ADMIN_KEY}
        subprocess.check_output(["sh", "-ec", script], env=os.environ | given)
        players = restored.api.read("/v1/admin/players", ADMIN_KEY)["items"]
    assert {each["name"]: each["banned"] for each in players} == {"a": True, "b": False}
