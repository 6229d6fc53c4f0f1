"""This benchmark compares `minesweeper bot` with the bot that an earlier release documents.

Both play expert games against this checkout's server, one after the other. Each bot's time includes
its start. The policy runs in the command's worker processes, so the processor time of the command
itself is what HTTP, JSON and its own start cost.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.harness import require_idle_machine
from tests.support.server import COMMAND, Server, descendants, environment


class Usage(NamedTuple):
    wall_s: float
    own_s: float
    workers_s: float
    server_s: float
    output: str


def cpu_s(pid):
    """Returns the processor time of a process, and that of its children that have ended."""
    ticks = map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15])
    user, system, child_user, child_system = (each / os.sysconf("SC_CLK_TCK") for each in ticks)
    return user + system, child_user + child_system


def measure(server, command, **settings):
    def server_s():
        pid = server.process.pid
        return sum(sum(cpu_s(each)) for each in [pid, *descendants(pid)])

    before, began = server_s(), time.monotonic()
    env = environment(**settings) | {"no_proxy": "*", "PYTHONWARNINGS": ""}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        # The process stays a zombie, so that its times can still be read.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        wall_s, times = time.monotonic() - began, cpu_s(process.pid)
    assert process.returncode == 0, output
    return Usage(wall_s, *times, server_s() - before, output)


def documented_bot(checkout, games):
    page = (checkout / "docs/bot.md").read_text("utf-8")
    source = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]
    for old, new in [('"beginner"', '"expert"'), ("wins = 10, 0", f"wins = {games}, 0")]:
        if old not in source:
            sys.exit(f"{checkout} does not document the bot of release 1.")
        source = source.replace(old, new)
    return source


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, required=True, help="that release's checkout")
    parser.add_argument("--boards", type=int, default=1000, help="for `minesweeper bot`")
    parser.add_argument("--games", type=int, default=100, help="for the documented bot")
    parser.add_argument("--busy", action="store_true", help="run even on a busy machine")
    options = parser.parse_args()
    source = documented_bot(options.against, options.games)
    if not options.busy:
        require_idle_machine()

    with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/games.db") as server:
        token = server.api.player(bot=True)["token"]
        tournament = server.api.tournament(token, preset="expert", boards=options.boards, bots=True)
        command = [COMMAND, "bot", "--url", server.url, "--tournament", tournament.id]
        new = measure(server, command, token=token)
        [(finished, won)] = tournament.table("finished", "won")
        old = measure(server, [sys.executable, "-c", source, server.url])
    assert finished == options.boards

    new_rate, old_rate = finished / new.wall_s, options.games / old.wall_s
    print(f"minesweeper bot: {new_rate:.1f} games/s. Won {won} of {finished}: {won / finished:.1%}")
    print(f"The documented bot: {old_rate:.1f} games/s. {old.output.splitlines()[-1]}")
    print(f"Ratio: {new_rate / old_rate:.1f} (target: at least 4)")
    print(f"minesweeper bot took {new.wall_s:.1f} s. These parts overlap:")
    for name, seconds in [
        ("The policy, in the workers (CPU)", new.workers_s),
        ("HTTP, JSON and start-up, in the command (CPU)", new.own_s),
        ("The command's waiting for the workers and the server", new.wall_s - new.own_s),
        ("The server (CPU)", new.server_s),
    ]:
        print(f"  {name}: {seconds:.1f} s, or {1000 * seconds / finished:.1f} ms a game")
    if not new.workers_s:
        print("  No worker was started, so the policy's time is part of the command's.")
    old_ms = 1000 * (old.own_s + old.server_s) / options.games
    print(f"The documented bot and the server used {old_ms:.0f} ms of CPU a game.")


if __name__ == "__main__":
    main()
