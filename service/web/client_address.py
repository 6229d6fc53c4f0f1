"""Finds the client that a request counts as, also behind reverse proxies."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import TypeAlias

from starlette.types import Scope

Networks: TypeAlias = tuple[IPv4Network | IPv6Network, ...]

_MAX_FORWARDED_BYTES = 1_024


def client_of(scope: Scope, proxies: Networks) -> str:
    """The peer, or behind trusted proxies the last address that one of them reports."""
    peer: str = scope["client"][0] if scope.get("client") else ""
    if not proxies:
        return client_at(peer)
    forwarded = b",".join([value for name, value in scope["headers"] if name == b"x-forwarded-for"])
    # Proxies add their entries at the end. A client can put any number of its own before them.
    return client_at(peer, forwarded[-_MAX_FORWARDED_BYTES:], proxies)


@lru_cache(maxsize=4_096)
def client_at(peer: str, forwarded: bytes = b"", proxies: Networks = ()) -> str:
    """An IPv4 address, or an IPv6 /64: one home or phone can use any address within that."""
    hops = forwarded.decode("latin-1").split(",")
    # An entry that is no address proves nothing, so the proxy itself counts as the client.
    while hops and is_proxy(peer, proxies) and _parse(hop := hops.pop()):
        peer = hop
    address = _parse(peer)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)


def is_proxy(peer: str, proxies: Networks) -> bool:
    return any((address := _parse(peer)) and address in network for network in proxies)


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
