import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from service.cli.embedded import embedded_service
from service.cli.main import main
from service.settings import Settings
from tests.support.api import Api


class Relay(HTTPServer):
    """This proxy in front of a real service lets a test choose a game's mines and alter replies.

    `layout` replaces any new board that the player asks for. `edits` maps the last word of a path
    to a function, which takes the real reply and returns the reply to send. It may return JSON, the
    text of a web page, or None to close the connection.
    """

    def __init__(self, service):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.service = service
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.layout = None
        self.edits = {}

    def refuse(self, word, status, code, detail):
        problem = {"type": "about:blank", "title": "No", "status": status}
        self.edits[word] = lambda _: problem | {"code": code, "detail": detail}


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/v1/games" and self.server.layout and b"from_game" not in body:
            casual = {name: json.loads(body).get(name) for name in ("lives", "forgiving")}
            body = json.dumps({"layout": self.server.layout.split("/"), **casual})
        names = ("Accept-Language", "Authorization")
        headers = {name: self.headers[name] for name in names if name in self.headers}
        response = self.server.service.request(
            self.command, self.path, content=body, headers=headers
        )
        edit = self.server.edits.get(self.path.rpartition("/")[2], lambda reply: reply)
        reply = edit(response.json())
        if reply is None:
            return
        is_page = isinstance(reply, str)
        self.send_response(reply["status"] if not is_page and "code" in reply else 200)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.end_headers()
        self.wfile.write((reply if is_page else json.dumps(reply)).encode())

    do_GET = do_POST = relay  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def service_url(tmp_path_factory):
    settings = Settings(database_url=f"sqlite:///{tmp_path_factory.mktemp('play')}/games.db")
    with embedded_service(settings) as url:
        yield url


@pytest.fixture
def relay(service_url):
    with Api(service_url) as service, Relay(service) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def play(relay, monkeypatch):
    """Provides a function that runs the command with the typed input and returns its output."""
    # A pause that is longer than the deadline makes the client give up at its first failure.
    monkeypatch.setattr("minesweeper._transport._FIRST_PAUSE_S", 60)

    def run(typed, layout=None, url=relay.url, exit_code=0, colour=False, flags=(), **variables):
        relay.layout = layout
        result = CliRunner().invoke(
            main,
            ["play", "--url", url, *flags],
            input=typed,
            env={"COLUMNS": "200", "NO_COLOR": None, "TERM": "xterm"} | variables,
            color=colour,
            catch_exceptions=False,
        )
        assert result.exit_code == exit_code, result.output
        return result.output

    return run
