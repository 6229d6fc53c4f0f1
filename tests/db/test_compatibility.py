"""These tests check that the service reports an unsuitable database when it starts."""

import os
import shutil
from contextlib import contextmanager

import psycopg
import pytest

from service.db import migrate as schema
from service.db.urls import parse_url
from tests.support.api import ADMIN_KEY, bearer, invalid, ok
from tests.support.concurrency import at_once
from tests.support.load import Load
from tests.support.population import answers, populate
from tests.support.postgres import free_port
from tests.support.programs import require_program, serving
from tests.support.provider import running_provider, sign_in
from tests.support.server import Server, one_line, patched_command, run_command


def sqlite_of_version(*version):
    return patched_command(f"import sqlite3; sqlite3.sqlite_version_info = {version}")


@pytest.mark.process
@pytest.mark.parametrize(
    "arguments",
    [
        ["serve", "--port=0"],
        ["migrate"],
        ["backup", "new.db"],
        ["copy", "sqlite:///old.db", "sqlite:///new.db"],
        ["prune", "--older-than=1d"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_an_old_sqlite_is_refused(tmp_path, migrated_file, arguments):
    old = shutil.copy(migrated_file, tmp_path / "old.db")
    url = "sqlite:///old.db" if arguments[0] in ("backup", "prune") else "sqlite:///new.db"
    done = run_command(
        *arguments, command=sqlite_of_version(3, 35, 4), cwd=tmp_path, database_url=url
    )
    assert "SQLite 3.35.4, and the service needs 3.35.5 or later" in one_line(done)
    assert list(tmp_path.iterdir()) == [old]


@pytest.mark.process
@pytest.mark.parametrize("command", ["play", pytest.param("mcp", marks=pytest.mark.full_only)])
def test_a_temporary_service_refuses_an_old_sqlite(tmp_path, command):
    # The service runs in a child process, which imports `sitecustomize` from the parent's path.
    old = "import sqlite3; sqlite3.sqlite_version_info = (3, 35, 4)"
    (tmp_path / "sitecustomize.py").write_text(old)
    with_path = patched_command(f"import sys; sys.path.insert(1, {str(tmp_path)!r})")
    done = run_command(command, command=with_path)
    assert "SQLite 3.35.4, and the service needs 3.35.5 or later" in one_line(done)


@pytest.mark.process
def test_an_old_sqlite_does_not_matter_on_postgresql(postgres):
    old = sqlite_of_version(3, 34, 1)
    assert run_command("migrate", command=old, database_url=postgres.new_database()).returncode == 0


WITHOUT_JSON = """
import functools, sqlite3

class WithoutJson(sqlite3.Connection):
    def execute(self, statement):
        return super().execute(statement.replace("json_each", "missing"))

sqlite3.connect = functools.partial(sqlite3.connect, factory=WithoutJson)
"""


@pytest.mark.process
def test_a_sqlite_without_json_is_refused(sqlite_url):
    done = run_command("migrate", command=patched_command(WITHOUT_JSON), database_url=sqlite_url)
    assert "without the JSON functions" in one_line(done)


@pytest.mark.full_only
def test_sql_ascii_holds_every_name(postgres, start_api):
    api = start_api(postgres.new_database("SQL_ASCII"))
    assert "Zoë 地雷" in str(answers(api, populate(api)))


@pytest.mark.process
def test_latin1_is_refused_unless_it_is_in_use(postgres, monkeypatch):
    url = postgres.new_database("LATIN1")
    assert "LATIN1" in one_line(run_command("serve", "--port", 0, database_url=url))
    monkeypatch.setattr(schema, "encoding_problem", lambda _: None)
    schema.migrate(parse_url(url))
    with Server(url) as server:
        assert "UTF8" in server.logged("database_encoding")[0]["detail"]
        assert server.api.player(name="Zoë")["token"]


@pytest.mark.process
def test_text_that_latin1_cannot_hold_is_refused_and_changes_nothing(postgres, monkeypatch):
    url = postgres.new_database("LATIN1")
    monkeypatch.setattr(schema, "encoding_problem", lambda _: None)
    schema.migrate(parse_url(url))
    with (
        running_provider() as provider,
        Server(url, admin_key=ADMIN_KEY, **provider.settings) as server,
    ):
        api = server.api
        player, changes = api.player(name="Zoë"), {"name": "地雷", "public": True}
        before = ok(api.admin("GET", "/players"))
        for response in (
            api.post("/v1/players", json=changes),
            # LATIN1 has the micro sign, but not the Greek letter mu, to which names fold it.
            api.post("/v1/players", json={"name": "\N{MICRO SIGN}"}),
            api.patch("/v1/players/me", json=changes, headers=bearer(player["token"])),
            api.admin("PATCH", f"/players/{player['id']}", name="地雷", banned=True),
        ):
            assert invalid(response) == [("/name", "invalid")]
            assert "cannot store one of these characters" in response.json()["detail"]
        assert invalid(api.admin("GET", "/players?name=地")) == [("/query/name", "invalid")]
        assert invalid(sign_in(api, provider.id_token("地雷"))) == [("", "invalid")]
        assert ok(api.admin("GET", "/players")) == before

        # A refused write must not affect other writes in the same transaction.
        names = [f"{start}{number}" for number in range(8) for start in "é雷"]
        replies = at_once(lambda name: api.post("/v1/players", json={"name": name}), names)
        assert [reply.status_code for reply in replies] == [201, 422] * 8
        assert [line for line in server.log() if line["level"] == "error"] == []


@pytest.mark.process
def test_an_old_postgresql_is_refused(postgres):
    old = patched_command("import psycopg; psycopg.ConnectionInfo.server_version = 110_022")
    done = run_command("serve", "--port", 0, command=old, database_url=postgres.new_database())
    assert "PostgreSQL 11, and the service needs 12 or later" in one_line(done)


@contextmanager
def pgbouncer(postgres, folder, settings):
    """Runs PgBouncer, and yields the URL of a new database behind it."""
    program, port = require_program("pgbouncer"), free_port()
    config = folder / "pgbouncer.ini"
    config.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=test\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\n{settings}\n"
    )
    # PgBouncer refuses to run as root.
    with serving([program, *(["-u", "nobody"] if os.geteuid() == 0 else []), config], port):
        yield postgres.new_database().replace(f":{postgres.port}/", f":{port}/")


@pytest.mark.process
@pytest.mark.parametrize("more", ["", "server_round_robin = 1\nmin_pool_size = 2"])
def test_pgbouncer_in_transaction_mode_is_refused(postgres, tmp_path, more):
    with pgbouncer(postgres, tmp_path, f"pool_mode = transaction\n{more}") as url:
        done = run_command("serve", "--port", 0, database_url=url)
    assert "pool_mode to session" in one_line(done)


@pytest.mark.process
@pytest.mark.parametrize("command", ["migrate", "copy from", "copy to", "prune"])
def test_every_command_refuses_that_mode_and_leaves_no_setting(
    postgres, tmp_path, sqlite_url, migrated_file, command
):
    # With one session in the pool, the test gets the one that the command has used.
    with pgbouncer(postgres, tmp_path, "pool_mode = transaction\ndefault_pool_size = 1") as url:
        schema.migrate(parse_url(postgres.url(url.rpartition("/")[2])))
        arguments = {
            "migrate": ["migrate"],
            "copy from": ["copy", url, sqlite_url],
            "copy to": ["copy", f"sqlite:///{migrated_file}", url],
            "prune": ["prune", "--older-than=1d"],
        }
        with psycopg.connect(url, autocommit=True) as other_client:
            settings = "SELECT name, setting FROM pg_settings"
            before = other_client.execute(settings).fetchall()
            done = run_command(*arguments[command], database_url=url)
            assert other_client.execute(settings).fetchall() == before
    assert "pool_mode to session" in one_line(done)


@pytest.mark.process
def test_pgbouncer_in_session_mode_serves(postgres, tmp_path):
    with pgbouncer(postgres, tmp_path, "pool_mode = session") as url, Server(url) as server:
        with Load([server], clients=4) as load:
            load.wait_for_moves(100)
        assert set(load.statuses) == {200}
        load.check(server.api)
        assert run_command("prune", "--older-than=1d", database_url=url).returncode == 0
