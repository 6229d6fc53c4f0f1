"""A real PostgreSQL cluster of the tests' own, on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg


def find_programs():
    """The folder with `initdb`, or None. Debian keeps it off the PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), None][0]
    found = found or shutil.which("initdb")
    return found and Path(found).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.running = False
        self._numbers = itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync")

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "start")
        self.running = True

    def stop_hard(self):
        """No checkpoint and no goodbye, so the next start is a crash recovery."""
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "stop")
        self.running = False

    def take_lagging_standby(self):
        """A copy that receives nothing after this moment."""
        source = ("-d", self.url("postgres"))
        self._run("pg_basebackup", *source, "-D", "standby", "--checkpoint=fast", "--no-sync")
        (self.folder / "standby/standby.signal").touch()

    def fail_over_to_standby(self):
        """It takes the primary's address, and is read-only until it is promoted."""
        self.stop_hard()
        (self.folder / "data").rename(self.folder / "old")
        (self.folder / "standby").rename(self.folder / "data")
        self.start()

    def promote(self):
        self._run("pg_ctl", "-D", "data", "promote")

    def process_ids(self):
        postmaster = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        with psycopg.connect(self.url("postgres")) as connection:
            rows = connection.execute(
                "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
            )
            return [postmaster, *(pid for (pid,) in rows)]

    def url(self, database):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def new_database(self, encoding="UTF8"):
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return self.url(name)

    def _run(self, program, *arguments):
        done = subprocess.run(
            [find_programs() / program, *arguments],
            cwd=self.folder,
            user=self._user,
            env=os.environ | {"LC_ALL": "C"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def running_cluster():
    with tempfile.TemporaryDirectory(prefix="minesweeper-pg-") as folder:
        cluster = Cluster(Path(folder))
        cluster.start()
        try:
            yield cluster
        finally:
            if cluster.running:
                cluster.stop_hard()
