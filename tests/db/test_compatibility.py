"""A database that the service cannot use well is named at the start."""

import os
import sqlite3
from contextlib import contextmanager

import pytest

from service.db import migrate as schema
from service.db.compatibility import wal_reset_warning
from service.db.urls import parse_url
from tests.support.load import Load
from tests.support.population import answers, populate
from tests.support.postgres import free_port
from tests.support.programs import require_program, serving
from tests.support.server import Server, one_line, patched_command, run_command


@pytest.mark.parametrize(
    ("affected", "fixed"),
    [
        ((3, 44, 5), (3, 44, 6)),
        ((3, 45, 0), (3, 50, 7)),
        ((3, 50, 6), (3, 52, 0)),
        ((3, 51, 2), (3, 51, 3)),
    ],
)
def test_which_sqlite_has_the_wal_reset_bug(monkeypatch, sqlite_url, affected, fixed):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", affected)
    assert wal_reset_warning(parse_url(sqlite_url))
    assert not wal_reset_warning(parse_url("postgresql:///games"))
    monkeypatch.setattr(sqlite3, "sqlite_version_info", fixed)
    assert not wal_reset_warning(parse_url(sqlite_url))


@pytest.mark.process
def test_a_second_writer_on_an_old_sqlite_gets_a_warning(sqlite_url):
    old = patched_command("import sqlite3; sqlite3.sqlite_version_info = (3, 40, 1)")
    with Server(sqlite_url, "--workers", "2", command=old) as server:
        [line] = server.logged("sqlite_wal_reset_bug")
        assert (line["level"], "3.51.3" in line["detail"]) == ("warning", True)
    prune = ("prune", "--older-than", "1d")
    done = run_command(*prune, command=old, database_url=sqlite_url)
    assert (done.returncode, "WAL-reset bug" in done.stderr) == (0, True)
    assert run_command(*prune, "--dry-run", command=old, database_url=sqlite_url).stderr == ""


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
def test_an_old_postgresql_is_refused(postgres):
    old = patched_command("import psycopg; psycopg.ConnectionInfo.server_version = 110_022")
    done = run_command("serve", "--port", 0, command=old, database_url=postgres.new_database())
    assert "PostgreSQL 11, and the service needs 12 or later" in one_line(done)


@contextmanager
def pgbouncer(postgres, folder, settings):
    """Gives the URL of a new database behind it."""
    program, port = require_program("pgbouncer"), free_port()
    config = folder / "pgbouncer.ini"
    config.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=test\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\n{settings}\n"
    )
    # It refuses to run as root.
    with serving([program, *(["-u", "nobody"] if os.geteuid() == 0 else []), config], port):
        yield postgres.new_database().replace(f":{postgres.port}/", f":{port}/")


@pytest.mark.process
@pytest.mark.parametrize("more", ["", "server_round_robin = 1\nmin_pool_size = 2"])
def test_pgbouncer_in_transaction_mode_is_refused(postgres, tmp_path, more):
    with pgbouncer(postgres, tmp_path, f"pool_mode = transaction\n{more}") as url:
        done = run_command("serve", "--port", 0, database_url=url)
    assert "pool_mode to session" in one_line(done)


@pytest.mark.process
def test_pgbouncer_in_session_mode_serves(postgres, tmp_path):
    with pgbouncer(postgres, tmp_path, "pool_mode = session") as url, Server(url) as server:
        with Load([server], clients=4) as load:
            load.wait_for_moves(100)
        assert set(load.statuses) == {200}
        load.check(server.api)
