"""A service on a thread of this process, for `play` and for tests."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from service.app import create_app
from service.cli.listeners import listen, url_of
from service.cli.server import server_config
from service.db.migrate import migrate
from service.db.urls import parse_url
from service.settings import Settings


@contextmanager
def embedded_service(settings: Settings) -> Iterator[str]:
    """Gives its URL, on a free loopback port. Requests wait there until it is ready."""
    migrate(parse_url(settings.database_url))
    # Not on the thread: FastAPI changes the process's warning filters while it builds an app.
    app = create_app(settings)
    server = uvicorn.Server(server_config(lambda: app, settings))
    with listen("127.0.0.1", 0) as [listener]:
        url = url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],), name="service")
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
