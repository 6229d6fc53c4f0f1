"""`minesweeper serve`: checks, migrates, then runs one worker or several."""

import signal
import socket
import sys
from collections.abc import Callable

import structlog
import uvicorn

from service.cli.supervisor import STOP_SIGNALS, Supervisor
from service.db.connections import describe, parse_url
from service.db.migrate import migrate
from service.errors import OperatorError
from service.runtime.logs import configure_logging
from service.settings import load_settings, unknown_variables
from service.web.protocol import HttpProtocol

log = structlog.get_logger()


def serve(host: str, port: int, workers: int) -> None:
    # uvicorn raises the signal again once it has stopped. That is a clean end.
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(0))
    database = parse_url(load_settings().database_url)
    # First, so that a port in use leaves the database alone.
    with listen(host, port) as listener:
        migrate(database)
        configure_logging()
        for name in unknown_variables():
            log.warning("unknown_setting", name=name)
        address = url_of(listener)
        log.info("listening", url=address, docs=f"{address}/docs", database=describe(database))
        config = server_config("service.cli.worker:worker_app", workers)
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Supervisor(config, [listener]).run()


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise OperatorError(
            f"Cannot listen on {host!r}, port {port}: {cause}. Choose another --host or --port."
        ) from None
    # A reply goes out as two writes, and the second must not wait for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_config(factory: Callable[[], object] | str, workers: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        factory,
        factory=True,
        workers=workers,
        lifespan="on",
        http=HttpProtocol,
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        # Longer than a proxy's usual 60 s, so that we never close what it is about to use.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=6,
    )
