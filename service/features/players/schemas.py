"""Defines the request and reply models for players and tokens."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, StrictBool, WithJsonSchema

from service.features.players.names import MAX_NAME_LENGTH, checked_name
from service.web.schemas import Reply, RequestBody

Name = Annotated[
    str,
    AfterValidator(checked_name),
    WithJsonSchema({"type": "string", "minLength": 1, "maxLength": MAX_NAME_LENGTH}),
]


class NewPlayer(RequestBody):
    """These are the options for signing up. Send `{}` to create a guest, who has no name."""

    name: Name | None = None
    """The name has 1 to 32 printable characters of any script, after spaces are trimmed from its
    ends. It must be unique, ignoring case and Unicode styling such as full-width letters. If you
    leave it out, the player is a guest, and appears on no leaderboard."""
    bot: StrictBool | None = None
    """Set this to true if the player is a program. A bot is ranked among other bots, and may send
    its moves in batches without making its games unranked. It may enter only those tournaments that
    have `bots`. The default is false."""
    public: StrictBool | None = None
    """If this is true, anyone may list and watch this player's games, and read their statistics.
    The default is false."""


class PlayerChanges(RequestBody):
    """These are the changes to make to your player. A field that you leave out keeps its value."""

    name: Name | None = None
    """The new name must follow the same rules as at sign-up."""
    public: StrictBool | None = None
    """If this is true, anyone may list and watch your games, and read your statistics."""


class Profile(Reply):
    """A profile is the part of a player's account that anyone may see."""

    id: str
    name: str | None
    """The name is null for a guest. It is user input, so escape it before you put it in a page."""
    bot: bool
    public: bool
    """This is true if anyone may list this player's games and read their statistics."""
    created_at: datetime


class Player(Profile):
    """This is a player's full account."""

    linked: bool
    """This is true if the account is linked to an identity at the server's sign-in provider."""
    banned: bool


class Device(Reply):
    """A device describes one of your tokens. It does not include the token itself."""

    id: str
    created_at: datetime | None
    """This is null if the token was created by an older release, which did not store the time."""
    current: bool
    """This is true for the token that you sent with this request."""


class DeviceList(Reply):
    """This lists your tokens, oldest first."""

    items: list[Device]


class Token(Reply):
    """A token is a secret that identifies a player."""

    token: str
    """Send the token in the header `Authorization: Bearer <token>`. Save it, because the server
    stores only its hash and cannot look it up for you."""


class PlayerWithToken(Token, Player):
    """This is a new account, with its first token."""
