import fcntl
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.node import TOOLS
from tests.support.arena import LAYING, lay_board
from tests.support.example_site import PACKAGES, build_example, find_chromium, serving

# This deadline only catches a hang. Playwright's own limits are too tight for a busy machine.
DEADLINE_MS = 60_000
expect.set_options(timeout=DEADLINE_MS)
UNUSED_FEATURES = [
    # With these features, every new window would spend a second of CPU time on pages and processes
    # that no test uses.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # Our list replaces Playwright's, so it repeats those of Playwright's entries that keep Chromium
    # quiet and predictable.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
]
FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(UNUSED_FEATURES)}",
]


@pytest.fixture(scope="session")
def example(tmp_path_factory, worker_id):
    """Returns a type-checked and bundled copy of the example, which the parallel workers share."""
    if not (shutil.which("npm") and shutil.which("node")):
        pytest.skip("Node.js is missing: install version 20 or later, with npm")
    if not (PACKAGES.is_dir() and TOOLS.is_dir()):
        pytest.skip("packages are missing: run `npm install` in openapi and tests/browser/tools")
    own = tmp_path_factory.getbasetemp()
    shared = (own if worker_id == "master" else own.parent) / "built-example"
    with shared.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not shared.exists():
            shared.symlink_to(build_example(tmp_path_factory.mktemp("example")))
    return shared.resolve()


@pytest.fixture
def site(example, tmp_path):
    """Returns a folder outside the checkout that contains only the installed client."""
    return shutil.copytree(example.parents[1] / "site", tmp_path / "site")


@pytest.fixture(scope="package")
def example_url(example):
    with serving(example / "public") as url:
        yield url


# The scope is not the session, because no other test can start an event loop on this thread while
# Playwright runs.
@pytest.fixture(scope="package")
def browser():
    program = find_chromium()
    if program is None:
        pytest.skip("Chromium is missing: install it so that `chromium` is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def service(start_api, sqlite_url):
    return start_api(sqlite_url)


@pytest.fixture
def new_page(browser, service):
    """Yields a function that opens a blank page with the given Playwright options.

    An uncaught exception in a page fails the test. The fixture depends on `service` so that the
    pages and their streams close before the server stops.
    """
    uncaught = []
    with ExitStack() as stack:

        def open_page(**options):
            context = stack.enter_context(browser.new_context(**options))
            context.set_default_timeout(DEADLINE_MS)
            context.on("weberror", lambda event: uncaught.append(event.error))
            return context.new_page()

        yield open_page
    assert uncaught == []


@pytest.fixture
def open_screen(new_page, example_url, service):
    """Provides a function that opens the example at a query, such as `review=ID`."""

    def open_at(query, before_loading=lambda page: None, api=None, **options):
        page = new_page(**options)
        before_loading(page)
        page.goto(f"{example_url}?api={api or service.base_url}&{query}")
        return page

    return open_at


@pytest.fixture
def visit(open_screen):
    """Provides a function that opens a game in the example. By default, it opens a new game."""
    return lambda game_id="", *more, **options: open_screen(f"game={game_id}", *more, **options)


@pytest.fixture
def known_boards(monkeypatch):
    """Gives every challenge the board of `tests.support.arena`, and drops a match's countdown."""
    monkeypatch.setattr("service.features.matchmaking.repository.COUNTDOWN_MS", 0)
    for name in LAYING:
        monkeypatch.setattr(name, lay_board)
