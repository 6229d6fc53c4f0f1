"""This script records a database as the current release writes it, with the replies that it gave.

Later releases are tested against these recordings, so never change one that has been released. To
write the recording for the newest revision, run:

    uv run --group test python -m tests.db.record_release
"""

import json
import logging
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from service.cli.embedded import embedded_service
from service.db.migrate import newest_revision
from service.runtime.logs import configure_logging
from service.settings import Settings
from tests.support.api import Api
from tests.support.population import answers, populate

FOLDER = Path(__file__).with_name("released")
RELEASED = {"0001", "0004", "0008", "0011"}


def write_fixture():
    assert newest_revision() not in RELEASED, "add a migration first"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.db")
        settings = Settings(database_url=f"sqlite:///{path}", max_human_speed=None)
        with embedded_service(settings) as url, Api(url) as api:
            questions = populate(api)
            replies = answers(api, questions)
        with closing(sqlite3.connect(path)) as database:
            dump = "\n".join(database.iterdump())
    FOLDER.mkdir(exist_ok=True)
    with (FOLDER / f"{newest_revision()}.sql").open("w", encoding="utf-8") as file:
        file.write(dump + "\n")
    with (FOLDER / f"{newest_revision()}.jsonl").open("w") as file:
        for (path, token), reply in zip(questions, replies, strict=True):
            file.write(json.dumps({"path": path, "token": token, "reply": reply}) + "\n")


if __name__ == "__main__":
    configure_logging(logging.WARNING)
    write_fixture()
