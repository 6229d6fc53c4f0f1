"""Finds the address that a request comes from, also behind reverse proxies."""

from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Annotated

from fastapi import Depends, Request
from starlette.types import Scope

from service.settings import Settings

_MAX_FORWARDED_BYTES = 1_024


def address_of(scope: Scope) -> str:
    """The peer, or behind trusted proxies the last address that one of them reports."""
    peer: str = scope["client"][0] if scope["client"] else ""
    proxies = scope["app"].state.services[Settings].trusted_proxies
    if not proxies:
        return peer
    forwarded = b",".join([value for name, value in scope["headers"] if name == b"x-forwarded-for"])
    # Proxies add their entries at the end. A client can put any number of its own before them.
    return _behind_proxies(peer, forwarded[-_MAX_FORWARDED_BYTES:], proxies)


@lru_cache(maxsize=4_096)
def _behind_proxies(
    peer: str, forwarded: bytes, proxies: tuple[IPv4Network | IPv6Network, ...]
) -> str:
    address = _parse(peer)
    hops = forwarded.decode("latin-1").split(",")
    while hops and _is_among(address, proxies):
        # An entry that is no address proves nothing, so the proxy itself counts as the client.
        if (hop := _parse(hops.pop())) is None:
            break
        address = hop
    return str(address)


async def _client_address(request: Request) -> str:
    return address_of(request.scope)


ClientAddress = Annotated[str, Depends(_client_address)]


def _is_among(
    address: IPv4Address | IPv6Address | None, networks: Sequence[IPv4Network | IPv6Network]
) -> bool:
    return address is not None and any(address in network for network in networks)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    host = text.strip()
    # Some proxies add the port: 192.0.2.1:5000 or [2001:db8::1]:5000.
    if host.startswith("["):
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
