"""Signing in, in requests and replies."""

from typing import Annotated

from pydantic import Field, StrictBool

from service.features.players.schemas import PlayerWithToken
from service.web.schemas import RequestBody


class SignIn(RequestBody):
    """Proof of an identity."""

    id_token: Annotated[str, Field(max_length=16_384)]
    """An ID token of the provider that `GET /v1/config` names. It is not an access token."""
    link: StrictBool | None = None
    """True: join the identity to the caller, who keeps their history. That needs the caller's
    token. Default: false, and the caller's token is ignored."""


class SignedIn(PlayerWithToken):
    """The identity's player, and a new token for this device."""

    created: bool
    """Whether the player is new."""
