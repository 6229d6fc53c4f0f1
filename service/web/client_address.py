"""Finds the address that a request comes from, also behind reverse proxies."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Annotated

from fastapi import Depends, Request

from service.settings import Settings


async def client_address(request: Request) -> str:
    """The peer, or behind trusted proxies the last address that one of them reports."""
    proxies = request.app.state.services[Settings].trusted_proxies
    address = _parse(request.client.host if request.client else "")
    hops = ",".join(request.headers.getlist("x-forwarded-for")).split(",")
    while hops and _is_among(address, proxies):
        # An entry that is no address proves nothing, so the proxy itself counts as the client.
        if (hop := _parse(hops.pop())) is None:
            break
        address = hop
    return str(address)


ClientAddress = Annotated[str, Depends(client_address)]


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
