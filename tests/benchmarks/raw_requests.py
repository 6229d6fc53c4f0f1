"""These helpers build the raw HTTP requests that an attack sends."""

import json
from typing import NamedTuple
from uuid import uuid4


class Attack(NamedTuple):
    # The connections take these requests in turn, and start again after the last one.
    requests: list[bytes]
    # This names the method of `load_generator.Client` that each connection runs.
    manner: str = "request_and_read"
    connections: int = 32


def request(method, path, body=None, token=None, key=None):
    """Builds a request. A body of bytes is sent as it is, and any other body as JSON."""
    content = (body or b"") if isinstance(body, bytes | None) else json.dumps(body).encode()
    auth = f"Authorization: Bearer {token}\r\n" if token else ""
    auth += f"Idempotency-Key: {key}\r\n" if key else ""
    head = f"{method} {path} HTTP/1.1\r\nHost: x\r\n{auth}Content-Length: {len(content)}\r\n\r\n"
    return head.encode() + content


def each(method, paths, tail="", body=None, token=None):
    return Attack([request(method, path + tail, body, token) for path in paths])


def keyed(path, body, keys, token=None):
    return Attack([request("POST", path, body, token, uuid4()) for _ in range(keys)])


def get(path, token=None):
    return Attack([request("GET", path, token=token)])


def post(path, body, token=None):
    return Attack([request("POST", path, body, token)])
