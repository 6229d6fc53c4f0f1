import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from minesweeper import Client


class ScriptedProxy(ThreadingHTTPServer):
    """This proxy in front of a real service handles the next requests as its `script` says.

    Each step is a function that is given `forward`, which passes the request on and returns the
    reply. The step returns the reply to send, or None to close the connection.
    """

    def __init__(self, service):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.service = service
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = []
        self.seen = []

    def lose_reply(self, meanwhile=lambda: None):
        def step(forward):
            forward()
            meanwhile()

        self.script.append(step)

    def answer(self, status, **fields):
        self.script.append(lambda _: httpx.Response(status, **fields))

    def refuse(self, status, code, retry_after="0"):
        problem = {"type": "about:blank", "title": "No", "status": status, "detail": "No."}
        self.answer(status, json=problem | {"code": code}, headers={"Retry-After": retry_after})

    def edit(self, **fields):
        self.script.append(lambda forward: httpx.Response(200, json=forward().json() | fields))


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(self.headers)

        def forward():
            return self.server.service.request(
                self.command, self.path, content=body, headers=dict(self.headers)
            )

        reply = self.server.script.pop(0)(forward) if self.server.script else forward()
        if reply is not None:
            self.send_response_only(reply.status_code)
            for name, value in reply.headers.items():
                if name != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.content)

    do_GET = do_POST = do_PATCH = do_DELETE = relay  # noqa: N815


@pytest.fixture
def proxy(api):
    with ScriptedProxy(api) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def client(proxy, monkeypatch):
    """Yields a client that reaches the shared server through `proxy`."""
    monkeypatch.setattr("minesweeper._transport._MAX_PAUSE_S", 0.05)
    with Client(proxy.url) as client:
        yield client
