"""This benchmark measures how much faster each departure from a library's defaults makes moves.

It divides the rate of moves with the departure by the rate without it. Each function in
`DEPARTURES` undoes one departure, in a separate server process.
"""

import argparse
from pathlib import Path

from sqlalchemy import bindparam, insert, select, update

from service.cli import worker
from service.db.tables import games, moves
from service.features.games import rows, update_sql
from service.web import dispatch
from tests.benchmarks.harness import Table, databases, report, speed_ratios
from tests.support.server import Server, patched_command

GAMES = 200


def fast_path():
    dispatch.direct_calls = lambda _app: []


def driver_statements():
    locking = select(*rows.GAME_COLUMNS).where(games.c.id.in_(bindparam("ids", expanding=True)))
    locking = locking.order_by(games.c.id).with_for_update(key_share=True)
    saving, appending = update(games).where(games.c.key == bindparam("old_key")), insert(moves)

    def save(connection, states, entries):
        connection.execute(saving, [row._asdict() | {"old_key": k} for k, row in states.items()])
        named = [dict(zip(rows.ENTRY_COLUMNS, entry, strict=True)) for entry in entries]
        connection.execute(appending, named)

    update_sql.lock = lambda connection, ids: connection.execute(locking, {"ids": ids}).all()
    update_sql.save = save


def garbage_collector():
    worker._tune_garbage_collector = lambda: None


DEPARTURES = {undo.__name__: undo for undo in (fast_path, driver_statements, garbage_collector)}


def command_without(name):
    return patched_command(
        f"import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r});"
        f"from tests.benchmarks.departures import DEPARTURES; DEPARTURES[{name!r}]()"
    )


def main(new_database, names):
    with Server(new_database()) as ours:
        for name in names:
            with Server(new_database(), command=command_without(name)) as without:
                report(name, speed_ratios(Table(ours, GAMES), Table(without, GAMES)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", nargs="+", choices=DEPARTURES, default=DEPARTURES)
    with databases(__doc__, parser) as new_database:
        main(new_database, parser.parse_args().only)
