"""Moderation, in requests and replies."""

from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool

from service.features.players.schemas import Name, Player
from service.web.schemas import Reply, RequestBody


def _only_false(linked: bool) -> bool:
    if linked:
        raise ValueError("Give false. Only the player can link an identity.")
    return linked


class AdminPlayerChanges(RequestBody):
    """What to change. A field that is left out stays as it is."""

    name: Name | None = None
    """The list of blocked names does not apply here."""
    bot: StrictBool | None = None
    """It moves the player's records to the other leaderboards."""
    banned: StrictBool | None = None
    """A banned player is in no leaderboard or public list, and cannot play. False undoes that."""
    linked: (
        Annotated[
            StrictBool, AfterValidator(_only_false), Field(json_schema_extra={"const": False})
        ]
        | None
    ) = None
    """False unlinks the player's identity."""


class PlayerPage(Reply):
    """Players, newest first."""

    items: list[Player]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""
