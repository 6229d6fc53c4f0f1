"""What an endpoint needs from its request: the context, the token and the client's allowances."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from fastapi import Request

from service.features.context import Context
from service.web.rate_limits import Allowance, Allowances


def context_of(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


def allowances_of(request: Request) -> Allowances:
    allowances: Allowances = request.app.state.allowances
    return allowances


def token_of(request: Request) -> str | None:
    """None only without the header. A header in another form is a token that nobody has."""
    for name, value in request.scope["headers"]:
        if name == b"authorization":
            scheme, _, token = value.decode("latin-1").partition(" ")
            return token.strip() if scheme.lower() == "bearer" else ""
    return None


def spend(request: Request, allowance: Allowance) -> str:
    """Gives the address that it was charged to."""
    address = address_of(request)
    allowances_of(request).spend(allowance, address)
    return address


def address_of(request: Request) -> str:
    """The peer, or behind trusted proxies the last address that one of them vouches for."""
    proxies = context_of(request).settings.trusted_proxies
    address = _parse(request.client.host if request.client else "")
    hops = ",".join(request.headers.getlist("x-forwarded-for")).split(",")
    while hops and _is_among(address, proxies):
        # An entry that is no address proves nothing, so the proxy itself counts as the client.
        if (hop := _parse(hops.pop())) is None:
            break
        address = hop
    return str(address)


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
