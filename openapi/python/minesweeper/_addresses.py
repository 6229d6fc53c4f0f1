"""Reads a service's address as people type it, and builds the paths of its routes."""

import re
from ipaddress import ip_address
from urllib.parse import quote

import httpx


def parse_address(typed: str) -> httpx.URL:
    """Returns the service's base URL, or raises `ValueError`.

    The text may lack a scheme, as in `localhost:8000`. It may also be the address of Swagger UI,
    copied from a browser.
    """
    # The message does not quote the text, which may hold a password.
    malformed = ValueError("`url` needs a web address, like http://localhost:8000.")
    if not isinstance(typed, str):
        raise malformed
    typed = typed.strip()
    try:
        url = httpx.URL(typed if "://" in typed else f"http://{typed}")
        # The socket library encodes a host in the same way. Doing it here catches a name like
        # `a..b` before we try to connect.
        host = url.raw_host.decode().encode("idna")
        if url.scheme not in ("http", "https") or not url.host or re.search(rb"[%\s]", host):
            raise malformed
    except (httpx.InvalidURL, UnicodeError):
        raise malformed from None
    if url.port is not None and not 0 < url.port < 2**16:
        raise malformed
    root = re.sub(rb"(/docs|/v1)?/*$", b"", url.raw_path.partition(b"?")[0])
    return url.copy_with(raw_path=root, fragment=None)


def is_local(address: httpx.URL) -> bool:
    try:
        host = ip_address(address.host)
    except ValueError:
        return address.host == "localhost"
    return host.is_loopback or host.is_unspecified


def path_of(collection: str, resource_id: str, action: str = "") -> str:
    """Returns a path such as `/v1/games/ID/hint`. The id is escaped, so it stays one segment."""
    if not isinstance(resource_id, str):
        raise TypeError(f"Give an id, such as `game.id`, not a {type(resource_id).__name__}.")
    path = f"/v1/{collection}/{quote(resource_id, safe='').replace('.', '%2E')}"
    return f"{path}/{action}" if action else path
