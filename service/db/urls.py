"""Reads database URLs, and names a database without its password."""

import re
from typing import Any
from urllib.parse import quote

from sqlalchemy import URL, exc, make_url

from service.errors import OperatorError

URL_FORMS = "Use sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE."
ESCAPE_HINT = "In a user name, password or option, write @ as %40, & as %26 and % as %25."

_DRIVER = "postgresql+psycopg"
# Split as SQLAlchemy does, which unlike libpq lets a password hold a bare / or ?.
_PARTS = re.compile(
    r"((?>[\w+]+://(?:[^:/]*(?::[^@]*)?@)?))(@?(?:,@|[^/?@&=])*)(/[^?]*|)(?:\?(.*))?", re.DOTALL
)
# psycopg or SQLAlchemy takes these before libpq sees them.
_DRIVER_OPTIONS = ("autocommit", "conninfo", "plugin")


def parse_url(text: str) -> URL:
    try:
        if text.partition("://")[0] in ("postgres", "postgresql", _DRIVER):
            return _parse_postgresql(text)
        url = make_url(text)
    except ImportError:
        # Without psycopg nothing can connect, and `open_engine` says what to install.
        return URL.create(_DRIVER)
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
    """libpq reads the hosts, since SQLAlchemy takes only one. SQLAlchemy reads the rest."""
    parts = _PARTS.fullmatch(text)
    if parts is None or re.search("[\ud800-\udfff]", text):
        raise ValueError
    start, hosts, path, query = parts.groups("")
    # An @ among the options makes all before it look like a user and a password.
    misplaced = re.findall(r"\?(\w+)=|&((?:ssl)?password)=", start + hosts + path)
    if any(_is_option("".join(name)) for name in misplaced):
        raise ValueError
    # A bare @ would move SQLAlchemy's split.
    url = make_url(f"{start}{path.replace('@', '%40')}?{query.replace('@', '%40')}")
    options = _options(url, query)
    if url.database and "@" in url.database and "@" not in path:
        # It was escaped, so it is no part of a password. See `may_show_password`.
        url, options = url.set(database=""), {"dbname": url.database} | options
    # libpq wants a space or a bare % escaped. In an IPv6 address, such a % starts the zone.
    hosts = re.sub(r"(?i)%(?![0-9a-f]{2})|%(?!25)(?=[^\[]*\])", "%25", quote(hosts, "%:,[]"))
    place = _read_by_libpq(f"postgresql://{hosts}")
    if place is None or not re.fullmatch("[0-9,]*", ports := place.get("port", "")):
        raise ValueError
    # A port after the last host alone counts for all.
    if "," in (port := ports.lstrip(",")):
        options = place | options
    else:
        url = url.set(host=place.get("host"), port=int(port) if port else None)
    # libpq takes one port for several hosts, but SQLAlchemy wants one for each.
    match options:
        case {"host": str(names), "port": str(one)} if "," not in one:
            options["port"] = ",".join(one for _ in names.split(","))
    return url.set(drivername=_DRIVER, query=options)


def _options(url: URL, query: str) -> dict[str, Any]:
    options = {
        # As in libpq, the last one counts. SQLAlchemy reads several hosts or ports as a list.
        name: values if name in ("host", "port") and len(values) > 1 else values[-1]
        for name, values in url.normalized_query.items()
    }
    if options.get("ssl") == "true":
        del options["ssl"]
        options.setdefault("sslmode", "require")
    if re.search("(^|&)[^&=]*@", query):
        raise ValueError
    if unknown := [name for name in options if not _is_option(name)]:
        # With a bare @ or & in a password, its end looks like an option.
        shown = "" if "@" in query or "password=" in query else f", {unknown[0]!r}"
        raise OperatorError(
            f"The database URL has an option that libpq does not know{shown}. "
            f"Remove it. {ESCAPE_HINT}"
        )
    return options


def _is_option(name: str) -> bool:
    return name in _DRIVER_OPTIONS or _read_by_libpq(f"{quote(name)}=0") is not None


def _read_by_libpq(text: str) -> dict[str, Any] | None:
    # psycopg is an optional extra.
    from psycopg import ProgrammingError, conninfo

    try:
        return conninfo.conninfo_to_dict(text)
    except ProgrammingError:
        return None
