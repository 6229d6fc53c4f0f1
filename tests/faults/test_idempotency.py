"""These tests cover idempotency keys with two processes on one database, and across a crash."""

import base64
from pathlib import Path

import httpx
import pytest

from service.db.tables import metadata
from tests.support.api import ok
from tests.support.concurrency import at_once
from tests.support.keyed import OPERATIONS, answer_of, keyed_request
from tests.support.provider import running_provider
from tests.support.server import Server, patched_command
from tests.support.sql import query
from tests.support.write_mix import count_deadlocks

pytestmark = pytest.mark.process

# This patch kills the process after it commits a request with a key, but before it replies.
DIES_BEFORE_THE_REPLY = """
import os, service.db.write_queue as write_queue, service.db.idempotency as idempotency
def record(*arguments, real=idempotency.Attempt.record):
    real(*arguments)
    write_queue.WriteQueue.finish_batch = lambda *_: os.kill(os.getpid(), 9)
idempotency.Attempt.record = record
"""


@pytest.fixture
def provider():
    with running_provider() as running:
        yield running


def counts(database_url, request):
    tables = filter(None, ("idempotency_keys", request.table))
    return [query(database_url, f"SELECT count(*) FROM {table}")[0][0] for table in tables]


def expect_one_thing(database_url, apis, request, before):
    """Sends the request 20 times at once, checks that it ran once, and returns the reply."""
    first, *others = at_once(lambda api: answer_of(request.send(api)), (apis * 20)[:20])
    assert first[0] == request.status, first
    assert others == [first] * 19
    assert counts(database_url, request) == [count + 1 for count in before]
    return first[2]


def everything_in(database_url):
    if database_url.startswith("sqlite"):
        file = Path(database_url.removeprefix("sqlite:///"))
        return b"".join(each.read_bytes() for each in file.parent.glob(f"{file.name}*"))
    rows = [row for name in metadata.tables for row in query(database_url, f"SELECT * FROM {name}")]
    values = [value for row in rows for value in row]
    return b" ".join(each if isinstance(each, bytes) else str(each).encode() for each in values)


def test_20_requests_with_one_key_make_one_thing_and_leave_no_secret(database_url, provider):
    secrets = []
    with (
        Server(database_url, **provider.settings) as one,
        Server(database_url, **provider.settings) as two,
    ):
        for operation in OPERATIONS:
            request = keyed_request(operation, one.api, provider)
            before = counts(database_url, request)
            reply = expect_one_thing(database_url, [one.api, two.api], request, before)
            secrets += [request.key.encode(), *request.body.get("id_token", "").encode().split()]
            shown = reply.get("token"), reply.get("code"), *reply.get("invitations", ())
            for made in filter(None, shown):
                secrets += [made[4:].encode(), base64.urlsafe_b64decode(f"{made[4:]}==")]
            if "token" in reply:
                one.api.read("/v1/players/me", reply["token"])
        assert {line["level"] for line in one.log() + two.log()} == {"info"}
        logs = one.log_path.read_bytes() + two.log_path.read_bytes()
    written = everything_in(database_url) + logs
    assert reply["name"].encode() in written
    assert len(secrets) == len(OPERATIONS) + 1 + 2 * 6
    assert [secret for secret in secrets if secret in written] == []
    if database_url.startswith("postgres"):
        assert count_deadlocks(database_url) == 0


@pytest.mark.full_only
def test_a_kill_between_the_commit_and_the_reply_changes_nothing(database_url, provider):
    command = patched_command(DIES_BEFORE_THE_REPLY)
    with Server(database_url, **provider.settings) as survivor:
        for operation in OPERATIONS:
            request = keyed_request(operation, survivor.api, provider)
            before = counts(database_url, request)
            with (
                Server(database_url, command=command, **provider.settings) as doomed,
                pytest.raises(httpx.TransportError),
            ):
                request.send(doomed.api)
            assert counts(database_url, request) == [count + 1 for count in before], operation
            reply = expect_one_thing(database_url, [survivor.api], request, before)
            if "token" in reply:
                survivor.api.read("/v1/players/me", reply["token"])
            if "code" in reply:
                path = request.path.replace("invitation", "members")
                friend = {"Authorization": f"Bearer {survivor.api.player()['token']}"}
                ok(survivor.api.post(path, json=reply, headers=friend))
