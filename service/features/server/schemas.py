"""What the server says about itself."""

from service.web.schemas import Reply


class PresetSize(Reply):
    """A standard board."""

    rows: int
    cols: int
    mines: int


class Limits(Reply):
    """Limits on requests and games."""

    max_side: int
    """The maximum number of rows, and of columns."""
    max_body_bytes: int
    max_batch: int
    """The maximum number of moves in a batch."""
    max_log_entries: int
    """After this many, a game can only be resigned."""


class RateLimits(Reply):
    """Limits for each client address. Moves are never limited."""

    games_per_minute: int
    """Games, challenges and puzzles."""
    players_per_minute: int
    """Sign-ups and sign-ins."""
    solver_calls_per_minute: int
    """Hints, analyses, reviews and new puzzles."""
    streams_per_client: int
    """Event streams and exports that may be open at once."""


class SignInProvider(Reply):
    """The OpenID Connect provider whose ID tokens `POST /v1/sign-ins` takes."""

    issuer: str


class Config(Reply):
    """This server's presets, limits and settings."""

    presets: dict[str, PresetSize]
    """By name."""
    limits: Limits
    rate_limits: RateLimits | None
    """Null when they are off."""
    show_mines: bool
    """Whether a lost or resigned game shows its mines."""
    sign_in: SignInProvider | None
    """Null if the server has none."""
    languages: list[str]
    """What `Accept-Language` can choose, as BCP 47 tags. The first is the default."""


class Health(Reply):
    """The database answers."""

    status: str
    """Always `ok`."""
