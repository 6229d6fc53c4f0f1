"""Reads database URLs, and names a database without its password."""

import re
from urllib.parse import quote, unquote

from sqlalchemy import URL, exc, make_url

from service.errors import OperatorError

URL_FORMS = "Use sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE."
ESCAPE_HINT = "In a user name, password or option, write @ as %40, & as %26 and % as %25."

_POSTGRESQL = ("postgres", "postgresql", "postgresql+psycopg")
# Split as SQLAlchemy does, which unlike libpq lets a password hold a bare / or ?.
_PARTS = re.compile(r"([\w+]+://(?:[^:/]*(?::[^@]*)?@)?)([^/?]*)([^?]*)\??(.*)", re.DOTALL)
_HOST_AND_PORT = re.compile(r"(?:\[([^\]]+)\]|(@?[^:@&=\[\]]*))(?::([0-9]*))?")
# psycopg or SQLAlchemy takes these before libpq sees them.
_DRIVER_OPTIONS = ("autocommit", "conninfo", "plugin")


def parse_url(text: str) -> URL:
    try:
        if text.partition("://")[0] in _POSTGRESQL:
            return _parse_postgresql(text)
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        # The text may hold a password, so it is not repeated.
        raise OperatorError(f"The database URL cannot be read. {URL_FORMS} {ESCAPE_HINT}") from None
    if url.drivername != "sqlite":
        raise OperatorError(f"{url.drivername!r} is not a supported database. {URL_FORMS}")
    if url.host or url.query or url.database in (None, "", ":memory:"):
        raise OperatorError("A SQLite URL names a file and no more, like sqlite:///minesweeper.db.")
    return url


def describe(url: URL) -> str:
    """Names a database without its password."""
    if url.drivername == "sqlite":
        return f"sqlite:///{url.database}"
    if may_show_password(url):
        return "postgresql://***"
    shown = url.set(
        drivername="postgresql",
        host=url.host and quote(url.host, safe=":,"),
        query={name: url.query[name] for name in ("host", "port", "dbname") if name in url.query},
    )
    return shown.render_as_string(hide_password=True)


def may_show_password(url: URL) -> bool:
    """`app:a@b/c@host` names the database `c@host` on `b`. Or the password is `a@b/c`."""
    return url.password is not None and "@" in f"{url.host}{url.database}"


def _parse_postgresql(text: str) -> URL:
    parts = _PARTS.fullmatch(text)
    if parts is None or re.search("[\ud800-\udfff]", text):
        raise ValueError
    start, hosts, path, query = parts.groups()
    # An @ among the options makes all before it look like a user and a password.
    misplaced = re.findall(r"\?(\w+)=|&((?:ssl)?password)=", start + hosts + path)
    if any(_is_option("".join(name)) for name in misplaced):
        raise ValueError
    # The hosts are left out, because SQLAlchemy reads only one. A bare @ would move its split.
    url = make_url(f"{start}{path.replace('@', '%40')}?{query.replace('@', '%40')}")
    url = _with_options(url.set(drivername="postgresql+psycopg"), query)
    if url.database and "@" in url.database and "@" not in path:
        # It was escaped, so it is no part of a password. See `may_show_password`.
        url = url.set(database="", query={"dbname": url.database, **url.query})
    return _with_hosts(url, hosts)


def _with_options(url: URL, query: str) -> URL:
    if any("@" in item.partition("=")[0] for item in query.split("&")):
        raise ValueError
    options = {
        # As in libpq, the last one counts. SQLAlchemy reads several hosts or ports as a list.
        name: values if name in ("host", "port") and len(values) > 1 else values[-1]
        for name, values in url.normalized_query.items()
    }
    if options.get("ssl") == "true":
        del options["ssl"]
        options.setdefault("sslmode", "require")
    for name in options:
        if not _is_option(name):
            # With a bare @ or & in a password, its end looks like an option.
            shown = "" if "@" in query or "password=" in query else f", {name!r}"
            raise OperatorError(
                f"The database URL has an option that libpq does not know{shown}. "
                f"Remove it. {ESCAPE_HINT}"
            )
    return url.set(query=options)


def _is_option(name: str) -> bool:
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import make_conninfo
    except ImportError:
        # `open_engine` says what to install.
        return True
    try:
        make_conninfo(f"{quote(name)}=0")
    except ProgrammingError:
        return name in _DRIVER_OPTIONS
    return True


def _with_hosts(url: URL, text: str) -> URL:
    hosts, ports = zip(*map(_host_and_port, text.split(",")), strict=True)
    if len(hosts) > 1 and any(ports[:-1]):
        options = {"host": ",".join(hosts), "port": ",".join(ports), **url.query}
    else:
        # A port after the last host alone counts for all.
        url = url.set(host=",".join(hosts) or None, port=int(ports[-1]) if ports[-1] else None)
        options = dict(url.query)
    # libpq takes one port for several hosts, but SQLAlchemy wants one for each.
    host, port = options.get("host"), options.get("port")
    if isinstance(host, str) and isinstance(port, str) and "," not in port:
        options["port"] = ",".join(port for _ in host.split(","))
    return url.set(query=options)


def _host_and_port(text: str) -> tuple[str, str]:
    match = _HOST_AND_PORT.fullmatch(text)
    if match is None:
        raise ValueError
    ipv6, name, port = match.groups("")
    # In an IPv6 address, a bare % starts the zone.
    return ipv6.replace("%25", "%") or unquote(name), port
