"""Reads the settings from `MINESWEEPER_*` environment variables."""

import os
import re
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from service.errors import OperatorError

_PREFIX = "MINESWEEPER_"
# The commands that play as a bot read their token from this variable. The server ignores it.
TOKEN_VARIABLE = f"{_PREFIX}TOKEN"
_ORIGIN = re.compile(r"\*|null|[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?")

_Count = Annotated[int, Field(ge=1, le=1_000_000_000)]
_Speed = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Networks = tuple[IPv4Network | IPv6Network, ...]
# uvicorn trusts the same two addresses by default.
_LOOPBACK = (ip_network("127.0.0.1"), ip_network("::1"))
# By default, a person's win is unranked if it is faster than this many 3BV a second.
_MAX_HUMAN_SPEED = 15.0


def _from_text(read: Callable[[str], object]) -> BeforeValidator:
    """Returns a validator that parses strings with `read`, and lets other values through.

    Environment variables are strings. A default, or a value given in code, needs no parsing.
    """
    return BeforeValidator(lambda value: read(value) if isinstance(value, str) else value)


def _read_origins(text: str) -> list[str]:
    origins = [item.lower().removesuffix("/") for item in _items(text)]
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise ValueError(f"{origin!r} is not an origin; write it like https://example.com")
    # Browsers leave a default port out of the Origin header.
    return [each.removesuffix(":443" if each.startswith("https:") else ":80") for each in origins]


def _read_networks(text: str) -> _Networks:
    if text.lower() == "none":
        return ()
    try:
        return tuple(ip_network(item, strict=False) for item in _items(text)) or _LOOPBACK
    except ValueError as error:
        raise ValueError(f"{error}; give addresses or networks, or only `none`") from None


def _read_speed(text: str) -> float | None:
    try:
        return None if text.lower() == "off" else float(text or _MAX_HUMAN_SPEED)
    except ValueError:
        raise ValueError("give a number of 3BV a second, or `off`") from None


def _check_issuer(issuer: str | None) -> str | None:
    if issuer is not None and (not is_secure_url(issuer) or re.search("[?#@]", issuer)):
        raise ValueError("give the provider's https URL, or an http URL on loopback")
    return issuer


def _check_admin_key(key: SecretStr | None) -> SecretStr | None:
    if key is not None and not re.fullmatch("[!-~]{32,}", key.get_secret_value()):
        raise ValueError("give 32 or more ASCII characters, with no spaces")
    return key


def _check_file(path: Path | None) -> Path | None:
    _lines_of(path)
    return path


_EMPTY_IS_OFF = _from_text(lambda text: text or None)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, frozen=True)

    database_url: str = "sqlite:///minesweeper.db"
    cors_origins: Annotated[tuple[str, ...], NoDecode, _from_text(_read_origins)] = ("*",)
    show_mines: bool = True
    rate_limits: bool = True
    games_per_minute: _Count = 6_000
    players_per_minute: _Count = 120
    solver_calls_per_minute: _Count = 60_000
    streams_per_client: _Count = 500
    request_timeout_s: Annotated[float, Field(gt=0, le=86_400)] = 30
    # The default is longer than a proxy's usual 60 s, so that we never close an idle connection
    # just as the proxy is about to reuse it.
    keep_alive_s: Annotated[int, Field(ge=1, le=86_400)] = 75
    trusted_proxies: Annotated[_Networks, NoDecode, _from_text(_read_networks)] = _LOOPBACK
    oidc_issuer: Annotated[str | None, _EMPTY_IS_OFF, AfterValidator(_check_issuer)] = None
    oidc_audience: Annotated[tuple[str, ...], NoDecode, Field(validate_default=True)] = ()
    admin_key: Annotated[SecretStr | None, _EMPTY_IS_OFF, AfterValidator(_check_admin_key)] = None
    blocked_names_file: Annotated[Path | None, _EMPTY_IS_OFF, AfterValidator(_check_file)] = None
    max_human_speed: Annotated[_Speed | None, _from_text(_read_speed)] = _MAX_HUMAN_SPEED

    @field_validator("*", mode="before")
    @classmethod
    def _trim(cls, value: object) -> object:
        # An environment file saved on Windows leaves a carriage return on each value.
        return value.strip() if isinstance(value, str) else value

    @field_validator("oidc_audience", mode="before")
    @classmethod
    def _read_audiences(cls, value: object, info: ValidationInfo) -> object:
        audiences = _items(value) if isinstance(value, str) else value
        if bool(audiences) != bool(info.data.get("oidc_issuer")):
            raise ValueError(f"set it together with {_PREFIX}OIDC_ISSUER, to your client ids")
        return audiences

    def blocked_name_patterns(self) -> list[str]:
        return _lines_of(self.blocked_names_file)


def is_secure_url(text: str) -> bool:
    """Returns whether the URL is safe from tampering, because it uses https or is on loopback."""
    try:
        url = urlsplit(text)
        if url.scheme == "http":
            return url.hostname == "localhost" or ip_address(url.hostname or "").is_loopback
    except ValueError:
        return False
    return url.scheme == "https" and bool(url.hostname)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise OperatorError(f"{_PREFIX}{str(first['loc'][0]).upper()}: {cause}.") from None


def unknown_variables() -> list[str]:
    """Returns the `MINESWEEPER_*` variables that match no setting, and so may be typos."""
    known = {_PREFIX + name.upper() for name in Settings.model_fields} | {TOKEN_VARIABLE}
    return sorted(name for name in os.environ if name.startswith(_PREFIX) and name not in known)


def _lines_of(path: Path | None) -> list[str]:
    try:
        text = "" if path is None else path.read_text("utf-8-sig")
    except OSError as error:
        raise ValueError(f"cannot read {str(path)!r}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ValueError(f"save {str(path)!r} as UTF-8") from None
    return [line.strip() for line in text.splitlines() if line.strip()]


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]
