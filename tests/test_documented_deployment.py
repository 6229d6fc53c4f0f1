"""The systemd unit and the nginx block, as docs/operations.md prints them."""

import configparser
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.api import Api, refused
from tests.support.postgres import free_port
from tests.support.programs import require_program, serving
from tests.support.server import COMMAND, Server

pytestmark = pytest.mark.process

PAGE = Path(__file__).parents[1] / "docs/operations.md"
STOCK_NGINX = Path("/etc/nginx")


def snippet(language):
    [text] = re.findall(rf"```{language}\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    return text


def test_the_unit_is_valid_and_outlasts_a_late_database(tmp_path):
    path = tmp_path / "minesweeper.service"
    path.write_text(snippet("ini").replace("/opt/minesweeper/bin/minesweeper", COMMAND))
    command = [require_program("systemd-analyze"), "verify", path]
    done = subprocess.run(command, capture_output=True, text=True)
    # A misspelt key is only a warning. So are the faults of this machine's other units.
    assert (done.returncode, path.name in done.stderr) == (0, False), done.stderr

    unit = configparser.ConfigParser(strict=False)
    unit.read(path)
    assert {"network-online.target", "postgresql.service"} <= set(unit["Unit"]["After"].split())
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert unit["Service"]["Restart"] == "on-failure"
    assert unit["Service"].getint("RestartSec") >= 1


def write_nginx_config(folder, port, site):
    """Debian's files and ours, moved to `folder` and to one loopback port."""
    if not (STOCK_NGINX / "sites-available/default").exists():
        pytest.skip("nginx does not have Debian's configuration")
    shutil.copy(STOCK_NGINX / "mime.types", folder)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    files = {
        "nginx.conf": (STOCK_NGINX / "nginx.conf").read_text(),
        "sites-enabled/default": (STOCK_NGINX / "sites-available/default").read_text(),
        "conf.d/minesweeper.conf": site,
        "conf.d/temp.conf": "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds),
    }
    for name, text in files.items():
        text = re.sub(r"(?<=\s)(/etc/nginx|/var/log/nginx|/run)/", f"{folder}/", text)
        text = re.sub(r"listen \[::\].*", "", text)
        text = re.sub(r"(?m)^\s*listen [^\s;]+", f"listen 127.0.0.1:{port}", text)
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder / "nginx.conf"


def test_the_nginx_block_works_beside_debians_default_site(sqlite_url, tmp_path):
    nginx, site = require_program("nginx"), snippet("nginx")
    [name] = re.findall(r"server_name (.*);", site)
    with Server(sqlite_url, trusted_proxies="127.0.0.1") as server:
        port = free_port()
        site = site.replace("127.0.0.1:8000", server.api.base_url.netloc.decode())
        config = write_nginx_config(tmp_path, port, site)
        command = [nginx, "-c", config, "-g", "daemon off; master_process off;"]
        with serving(command, port), Api(f"http://127.0.0.1:{port}") as api:
            assert "nginx" in api.get("/health").text
            api.headers["Host"] = name
            game = api.game("001")
            with game.events() as events:
                assert next(events)["version"] == 0
                game.do("flag", 0, 2)
                assert next(events)["version"] == 1
            refused(api.get("/nothing"), 404, "not_found")
            for path in ("/metrics", "/metrics%0A", "/metrics/", "/%6Detrics", "/metrics?x"):
                assert api.get(path).status_code == 404, path
