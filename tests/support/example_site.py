"""Builds and serves the example page."""

import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

OPENAPI = Path(__file__).parents[2] / "openapi"
PACKAGES = OPENAPI / "example/node_modules"


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def build_example(parent):
    """A copy of the example under `parent`, type-checked and bundled."""
    shutil.copytree(OPENAPI, parent / "openapi", ignore=shutil.ignore_patterns("node_modules"))
    folder = parent / "openapi/example"
    (folder / "node_modules").symlink_to(PACKAGES)
    built = subprocess.run(["npm", "run", "build"], cwd=folder, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    return folder


@contextmanager
def serving(example):
    """On a port of its own, so the service is another origin."""
    handler = partial(QuietFiles, directory=example / "public")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
