"""Settings, read from `MINESWEEPER_*` environment variables."""

import os
import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Annotated

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from service.errors import OperatorError

_PREFIX = "MINESWEEPER_"
_ORIGIN = re.compile(r"\*|null|[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?")

_Count = Annotated[int, Field(ge=1, le=1_000_000_000)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, frozen=True)

    database_url: str = "sqlite:///minesweeper.db"
    cors_origins: Annotated[tuple[str, ...], NoDecode] = ("*",)
    show_mines: bool = True
    rate_limits: bool = True
    games_per_minute: _Count = 6_000
    players_per_minute: _Count = 120
    solver_calls_per_minute: _Count = 60_000
    streams_per_client: _Count = 500
    request_timeout_s: Annotated[float, Field(gt=0, le=86_400)] = 30
    trusted_proxies: Annotated[tuple[IPv4Network | IPv6Network, ...], NoDecode] = ()

    @field_validator("*", mode="before")
    @classmethod
    def _trim(cls, value: object) -> object:
        # An environment file saved on Windows leaves a carriage return on each value.
        return value.strip() if isinstance(value, str) else value

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _read_origins(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        origins = [item.lower().removesuffix("/") for item in _items(value)]
        for origin in origins:
            if not _ORIGIN.fullmatch(origin):
                raise ValueError(f"{origin!r} is not an origin; write it like https://example.com")
        # Browsers leave a default port out of the Origin header.
        return [
            origin.removesuffix(":443" if origin.startswith("https:") else ":80")
            for origin in origins
        ]

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _read_networks(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        return [ip_network(item, strict=False) for item in _items(value)]


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise OperatorError(f"{_PREFIX}{str(first['loc'][0]).upper()}: {cause}.") from None


def unknown_variables() -> list[str]:
    """Names that look like settings but are not. They may be typos."""
    known = {_PREFIX + name.upper() for name in Settings.model_fields}
    return sorted(name for name in os.environ if name.startswith(_PREFIX) and name not in known)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]
