import gc
import logging
import os
import shutil
import signal
import sys
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from service.db.connections import operating_on
from service.db.migrate import migrate
from service.db.tables import metadata
from service.db.urls import parse_url
from service.runtime.logs import configure_logging
from service.settings import Settings
from tests.support import server, sizes
from tests.support.api import ADMIN_KEY, Api
from tests.support.club import Club
from tests.support.fork_server import ForkServer
from tests.support.postgres import find_programs, running_cluster

NOT_QUICK = ("slow", "process", "postgres", "browser")
MARK_OF_FIXTURE = {
    "start_api": "slow",
    "arena": "slow",
    "postgres_programs": "postgres",
    "browser": "browser",
    "example": "browser",
}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--full", action="store_true", help="run every test, at its full size")
    parser.addoption("--quick", action="store_true", help=f"leave out {', '.join(NOT_QUICK)}")


def pytest_configure(config):
    sizes.is_full = config.getoption("--full")
    if config.getoption("--quick"):
        config.option.markexpr = f"not ({' or '.join(NOT_QUICK)})"
    # A developer's own settings must never point a test at their database.
    for name in [name for name in os.environ if name.upper().startswith("MINESWEEPER_")]:
        del os.environ[name]
    # A developer's locale must not change the language of the terminal game.
    os.environ["LANGUAGE"] = "en"
    # A shell's background job ignores Ctrl-C, and the programs that the tests start would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    configure_logging(logging.WARNING)
    # Collect garbage less often, because imports and new apps make many objects and little garbage.
    gc.set_threshold(20_000, 10, 10)


def pytest_xdist_auto_num_workers(config):
    """Returns one more worker than there are cores, because many slow tests mostly wait."""
    if config.getoption("--quick") or "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ:
        return None
    return (os.cpu_count() or 1) + 1


def _is_second_run(item):
    """Returns whether this is the PostgreSQL run of a test that also runs on SQLite."""
    return hasattr(item, "callspec") and item.callspec.params.get("new_database") == "postgresql"


def _is_wanted(item):
    has_mark = item.get_closest_marker
    if _is_second_run(item) and has_mark("sqlite_only"):
        return False
    if sizes.is_full:
        return True
    return not has_mark("full_only") and (not _is_second_run(item) or has_mark("both_databases"))


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not _is_wanted(item)])
    items[:] = filter(_is_wanted, items)


def pytest_collection_finish():
    gc.freeze()


def pytest_itemcollected(item):
    for fixture in MARK_OF_FIXTURE.keys() & item.fixturenames:
        item.add_marker(MARK_OF_FIXTURE[fixture])


@pytest.fixture(scope="session", autouse=True)
def commands_are_forked():
    # On other platforms, the system libraries do not survive a fork.
    if sys.platform != "linux":
        yield
        return
    with closing(ForkServer(server.environment())) as server.fork_server:
        yield


@pytest.fixture(autouse=True)
def processes_need_their_mark(request, monkeypatch):
    """Fails a test that starts the command without the `process` mark, so `--quick` stays quick."""
    if not request.node.get_closest_marker("process"):
        monkeypatch.setattr(server, "environment", lambda **_: pytest.fail("mark it `process`"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = report.longrepr[2]
    return report


def pytest_terminal_summary(terminalreporter):
    # Print each reason for skipping once. pytest's own list has a line for each test, and hundreds
    # of tests can share one reason.
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{reason} ({count} in all)", yellow=True)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def postgres_programs():
    if find_programs() is None:
        pytest.skip("PostgreSQL is not installed: there is no initdb")


@pytest.fixture(scope="session")
def postgres(postgres_programs):
    with running_cluster(fsync=False) as cluster:
        yield cluster


@pytest.fixture(
    scope="session", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgres)]
)
def new_database(request, tmp_path_factory):
    """Returns a function that makes an empty database and returns its URL.

    A test that uses this fixture runs on SQLite. It also runs on PostgreSQL under `--full` or with
    the `both_databases` mark, unless it has the `sqlite_only` mark.
    """
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('sqlite')}/games.db"


@pytest.fixture
def database_url(new_database):
    return new_database()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/games.db"


@contextmanager
def _api_on(database_url, **settings):
    # The import is here so that pytest-xdist's controller process does not load the app.
    from service.cli.embedded import embedded_service

    # The speed limit is off, because tests win far faster than a person could.
    settings = {"admin_key": ADMIN_KEY, "max_human_speed": None} | settings
    with embedded_service(Settings(database_url=database_url, **settings)) as url, Api(url) as api:
        api.database_url = database_url
        yield api


@pytest.fixture(scope="session")
def api(new_database):
    """Yields a client of a real server that many tests share. Each kind of database has one."""
    with _api_on(new_database(), rate_limits=False) as client:
        yield client


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("migrated") / "games.db"
    migrate(parse_url(f"sqlite:///{path}"))
    return path


@pytest.fixture
def start_api(migrated_file):
    """Yields a function that starts a server for this test alone and returns its client.

    Call it as `start_api(database_url, **settings)`.
    """

    def start(database_url, **settings):
        url = parse_url(database_url)
        # Copying a migrated file is quicker than running the migrations.
        if url.drivername == "sqlite" and not Path(url.database).exists():
            shutil.copy(migrated_file, url.database)
        return stack.enter_context(_api_on(database_url, **settings))

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def club_api(new_database):
    with _api_on(new_database(), rate_limits=False) as client:
        yield client


@pytest.fixture
def club(club_api, monkeypatch):
    """Returns a `Club`, which is a server whose clock and boards the test controls.

    Tests share the server, and its database is emptied for each test. That is much faster than
    starting a new server.
    """
    with operating_on(parse_url(club_api.database_url)) as connection:
        for table in reversed(metadata.sorted_tables):
            connection.execute(table.delete())
    return Club(club_api, monkeypatch)
