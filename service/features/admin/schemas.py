"""Defines the request and reply bodies of the moderation routes."""

from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool

from service.features.players.schemas import Name, Player
from service.web.schemas import Reply, RequestBody


def _only_false(linked: bool) -> bool:
    if linked:
        raise ValueError("Only the player can link an identity. Send false to unlink it.")
    return linked


class AdminPlayerChanges(RequestBody):
    """These are the changes to make to a player. A field that you leave out stays as it is."""

    name: Name | None = None
    """This is the player's new name. The server's list of blocked names does not apply to it."""
    bot: StrictBool | None = None
    """This says whether the player is a bot. Changing it moves the player's records between the
    leaderboards for people and those for bots. In a tournament without `bots`, a bot gets no more
    boards, and its new wins do not count.
    """
    banned: StrictBool | None = None
    """True bans the player, and false lifts the ban. A banned player cannot play, and appears in no
    leaderboard or public list.
    """
    linked: (
        Annotated[
            StrictBool, AfterValidator(_only_false), Field(json_schema_extra={"const": False})
        ]
        | None
    ) = None
    """Send false to unlink the identity that the player signs in with. True is not allowed."""


class PlayerPage(Reply):
    """This is one page of players, newest first."""

    items: list[Player]
    next_cursor: str | None
    """Pass this value as `cursor` to get the next page. It is null on the last page."""
