"""Invitations, in requests and replies."""

from typing import Annotated

from pydantic import Field

from service.web.schemas import Reply, RequestBody


class Invitation(Reply):
    """A secret that lets its holders join one game."""

    code: str
    """It is shown only this once. In a link, put it after the `#`, which reaches no server."""


class NewMember(RequestBody):
    """The invitation that you were given."""

    code: Annotated[str, Field(max_length=200)]
