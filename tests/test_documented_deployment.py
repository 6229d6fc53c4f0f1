"""These tests run the recipes in docs/operations.md as they are printed there."""

import configparser
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from string import Template

import httpx
import pytest

from tests.support.api import ADMIN_KEY, Api, bearer, events_of, ok, refused
from tests.support.nginx import documented_nginx
from tests.support.postgres import free_port
from tests.support.programs import require_program, serving
from tests.support.recipes import recipe
from tests.support.replay_files import LOST_GAME, send_replay
from tests.support.server import COMMAND, environment, wait_for

pytestmark = pytest.mark.process

ROOT = Path(__file__).parents[1]


def test_the_unit_is_valid_and_outlasts_a_late_database(tmp_path):
    path = tmp_path / "minesweeper.service"
    path.write_text(recipe("[Unit]").replace("/opt/minesweeper/bin/minesweeper", COMMAND))
    command = [require_program("systemd-analyze"), "verify", path]
    done = subprocess.run(command, capture_output=True, text=True)
    # systemd only warns about a misspelt key. It may also warn about this machine's other units, so
    # look for our file's name in the output.
    assert (done.returncode, path.name in done.stderr) == (0, False), done.stderr

    unit = configparser.ConfigParser(strict=False)
    unit.read(path)
    assert {"network-online.target", "postgresql.service"} <= set(unit["Unit"]["After"].split())
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert unit["Service"]["Restart"] == "on-failure"
    assert unit["Service"].getint("RestartSec") >= 1


@pytest.fixture
def proxied(start_api, sqlite_url, tmp_path):
    service = start_api(sqlite_url)
    with (
        documented_nginx(service.base_url, tmp_path) as (port, name),
        Api(f"http://127.0.0.1:{port}") as api,
    ):
        api.headers["Host"] = name
        yield api


def test_the_nginx_block_works_beside_debians_default_site(proxied):
    assert "nginx" in proxied.get("/health", headers={"Host": "other.example"}).text
    assert proxied.get("/").headers["location"] == "/docs"
    refused(proxied.get("/nothing"), 404, "not_found")
    refused(proxied.get("/v1/games/a%2Fb"), 404, "game_not_found")
    for path in ("/metrics", "/metrics%0A", "/metrics/", "/%6Detrics", "/metrics?x"):
        refused(proxied.get(path), 404, "not_found")
    assert "requests_total" in proxied.get("/metrics", headers=bearer(ADMIN_KEY)).text


def test_clients_behind_nginx_have_their_own_rate_limits_by_default(
    start_api, sqlite_url, tmp_path
):
    service = start_api(sqlite_url, games_per_minute=1)
    with documented_nginx(service.base_url, tmp_path) as (port, name):

        def create_game(address, claimed):
            headers = {"Host": name, "X-Forwarded-For": claimed}
            transport = httpx.HTTPTransport(local_address=address, verify=False)
            with httpx.Client(transport=transport, timeout=30, trust_env=False) as client:
                return client.post(f"http://127.0.0.1:{port}/v1/games", headers=headers)

        ok(create_game("127.0.0.2", claimed="192.0.2.1"), 201)
        ok(create_game("127.0.0.3", claimed="192.0.2.1"), 201)
        refused(create_game("127.0.0.2", claimed="192.0.2.2"), 429, "rate_limited")


def test_nginx_passes_the_largest_replay_on_and_lets_the_service_refuse_a_larger_one(proxied):
    largest = LOST_GAME.ljust(proxied.read("/v1/config")["limits"]["max_replay_bytes"], b"\0")
    ok(send_replay(proxied, largest), 201)
    refused(send_replay(proxied, largest + b"\0"), 413, "body_too_large")


def test_nginx_logs_a_requests_id_and_no_games_id(proxied, tmp_path):
    game = proxied.game()
    request_id = proxied.get(game.path).headers["x-request-id"]

    def logged():
        return "".join(path.read_text() for path in tmp_path.glob("*.log"))

    wait_for(lambda: request_id in logged())
    assert game.id not in logged()


def test_nginx_gzips_a_large_reply_and_never_a_stream(proxied):
    game = proxied.game(rows=50, cols=50, mines=500)
    assert proxied.get(game.path).headers["content-encoding"] == "gzip"
    assert proxied.read("/openapi.json")["paths"], "what the service gzips is not gzipped again"
    with proxied.stream("GET", f"{game.path}/events") as response:
        assert "content-encoding" not in response.headers
        events = events_of(response)
        assert next(events)[1]["version"] == 0
        game.do("flag", 0, 2)
        assert next(events)[1]["version"] == 1


def test_nginx_serves_a_page_beside_the_api(proxied, tmp_path):
    example = ROOT / "openapi/example"
    script = recipe("cp -R").replace("/var/www", str(tmp_path))
    subprocess.run(["sh", "-ec", script], cwd=example, check=True)
    assert proxied.get("/?game=x").content == (example / "public/index.html").read_bytes()
    # The example has not been built here, so one of its source files stands in for the bundle.
    [index] = tmp_path.rglob("index.html")
    shutil.copy(example / "src/styles/page.css", index.parent)
    style = proxied.get("/page.css").headers
    assert (style["content-type"], style["content-encoding"]) == ("text/css", "gzip")
    assert "swagger-ui" in proxied.get("/docs").text
    assert proxied.game("001").do("reveal", 0, 0)["status"] == "won"


def open_stream(stack, api, game):
    """Opens an event stream, leaves it open and returns the reply's status.

    It uses a plain socket, which costs far less than an httpx stream.
    """
    address = ("127.0.0.1", api.base_url.port)
    connection = stack.enter_context(socket.create_connection(address, timeout=30))
    host = api.headers.get("Host", "x")
    connection.sendall(f"GET {game.path}/events HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
    return int(connection.recv(64).split()[1])


def test_nginx_holds_more_streams_than_debians_768_connections_would(proxied):
    game = proxied.game()
    with ExitStack() as stack:
        assert {open_stream(stack, proxied, game) for _ in range(400)} == {200}
        assert game.do("flag", 0, 0)["version"] == 1


def test_the_public_rate_limits_leave_room_for_a_class_of_40(start_api, sqlite_url, monkeypatch):
    for line in recipe("_PER_MINUTE").splitlines():
        monkeypatch.setenv(*line.split("="))
    api = start_api(sqlite_url)
    limits = api.read("/v1/config")["rate_limits"]
    assert (limits["games_per_minute"], limits["solver_calls_per_minute"]) == (40 * 15, 40 * 30)
    # Sign-ins count against the same limit as sign-ups.
    for _ in range(40 * 2):
        api.player()
    refused(api.post("/v1/players"), 429, "rate_limited")
    game = api.game()
    with ExitStack() as stack:
        statuses = [open_stream(stack, api, game) for _ in range(40 * 3 + 1)]
    assert statuses == [200] * 40 * 3 + [429]


def build_outside_docker(folder, port):
    """Runs the Dockerfile's build steps without Docker, with `folder` as the root.

    Returns the remaining steps and the environment variables.
    """
    text = re.sub(r"(?<=[\s'=/])/(?=src|opt|data)", f"{folder}/", recipe("HEALTHCHECK"))
    text = text.replace("0.0.0.0", "127.0.0.1").replace("8000", str(port))
    [user] = re.findall(r"(?m)^USER ([1-9]\d*)$", text)
    # A Python with pip replaces the base image. uv is installed from the cache, which is quicker.
    uv = os.environ.get("UV") or require_program("uv")
    subprocess.run([uv, "venv", "--python", sys.executable, folder / "base"], check=True)
    subprocess.run([uv, "pip", "install", "--python", folder / "base", "pip", "uv"], check=True)
    env = environment() | {"PATH": f"{folder}/base/bin:{os.environ['PATH']}", "PYTHONWARNINGS": ""}
    # These two options are turned off, because here they would only slow the build.
    quick = {"UV_COMPILE_BYTECODE": "0", "UV_NO_CACHE": "0"}
    others = {}
    for line in text.replace(f"-o {user}", f"-o {os.getuid()}").splitlines():
        match line.split():
            case ["ENV", *pairs]:
                env |= dict(Template(pair).substitute(env).split("=") for pair in pairs)
            case ["COPY", *sources, target]:
                Path(target).mkdir(parents=True, exist_ok=True)
                for source in sources:
                    if (ROOT / source).is_dir():
                        shutil.copytree(ROOT / source, target, dirs_exist_ok=True)
                    else:
                        shutil.copy(ROOT / source, target)
            case ["RUN", *_]:
                subprocess.run(["sh", "-ec", line[4:]], cwd=folder, env=env | quick, check=True)
            case [step, *_]:
                others[step] = line.removeprefix(f"{step} ")
    return others, env


@pytest.mark.full_only
def test_the_dockerfile_gives_a_healthy_service_with_its_data_on_the_volume(tmp_path):
    port = free_port()
    steps, env = build_outside_docker(tmp_path, port)
    assert steps.keys() == {"FROM", "USER", "VOLUME", "EXPOSE", "HEALTHCHECK", "CMD"}
    # A container starts in a folder that its user cannot write to.
    (start := tmp_path / "start").mkdir()

    def run(*command):
        return subprocess.run(command, env=env, cwd=start, capture_output=True).returncode

    health_check = json.loads(steps["HEALTHCHECK"].removeprefix("CMD "))
    assert run("python", "-c", "import psycopg") == 0
    with (
        serving(json.loads(steps["CMD"]), port, env=env, cwd=start),
        Api(f"http://127.0.0.1:{steps['EXPOSE']}") as api,
    ):
        assert api.game("001").do("reveal", 0, 0)["status"] == "won"
        assert run(*health_check) == 0
        # Deleting the file shows that the database is on the volume, and that the health check
        # needs it.
        Path(steps["VOLUME"], "games.db").unlink()
        refused(api.post("/v1/games"), 503, "unavailable")
        assert run(*health_check) == 1
    assert list(start.iterdir()) == []
