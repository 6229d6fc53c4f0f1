import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

# Only to catch a hang: Playwright's own limits are too tight for a busy machine.
DEADLINE_MS = 60_000
expect.set_options(timeout=DEADLINE_MS)


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def example(pytestconfig, tmp_path_factory):
    """A copy of the example, type-checked and bundled. Each parallel worker builds its own."""
    source = pytestconfig.rootpath / "openapi"
    packages = source / "example/node_modules"
    npm = shutil.which("npm")
    if not (npm and shutil.which("node")):
        pytest.skip("Node.js is missing: install version 20 or later, with npm")
    if not packages.is_dir():
        pytest.skip("the example's packages are missing: run `npm install` in openapi/example")
    copy = tmp_path_factory.mktemp("example") / "openapi"
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("node_modules"))
    folder = copy / "example"
    (folder / "node_modules").symlink_to(packages)
    built = subprocess.run([npm, "run", "build"], cwd=folder, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    return folder


@pytest.fixture(scope="module")
def example_url(example):
    """On a port of its own, so the service is another origin."""
    handler = partial(QuietFiles, directory=example / "public")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


# Not for the session: while Playwright runs, no other test can start an event loop on this thread.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is missing: install it so that `chromium` is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def service(start_api, sqlite_url):
    return start_api(sqlite_url)


@pytest.fixture
def new_page(browser, service):
    """Opens a blank page. An uncaught exception in any page fails the test.

    It depends on `service` so that the pages close, streams and all, before the server stops.
    """
    uncaught = []
    with browser.new_context() as context:
        context.set_default_timeout(DEADLINE_MS)
        context.on("weberror", lambda event: uncaught.append(event.error))
        yield context.new_page
    assert uncaught == []
