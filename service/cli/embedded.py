"""Runs the service on a thread of this process, for a private server and for tests."""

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
    """Starts the service on a free loopback port, and yields its URL.

    The URL can be used at once. Early requests wait until the service is ready.
    """
    migrate(parse_url(settings.database_url))
    # The app is built before the server's thread starts, because FastAPI changes the warning
    # filters of the whole process while it builds an app.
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
