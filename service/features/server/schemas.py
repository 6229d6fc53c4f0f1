"""Defines the replies in which the server describes itself."""

from service.web.schemas import Reply


class PresetSize(Reply):
    """This is the size and mine count of a standard board."""

    rows: int
    cols: int
    mines: int


class Limits(Reply):
    """These are the limits on the size of requests and games."""

    max_side: int
    """A board can have at most this many rows, and at most this many columns."""
    max_body_bytes: int
    """A JSON body can have at most this many bytes."""
    max_replay_bytes: int
    """A file for `POST /v1/replays` can have at most this many bytes."""
    max_batch: int
    """A batch can have at most this many moves."""
    max_bulk_games: int
    """A request to `POST /v1/moves` can play at most this many games."""
    max_bulk_moves: int
    """A request to `POST /v1/moves` can have at most this many moves in all."""
    max_log_entries: int
    """Once a game's move log has this many entries, the game can only be resigned."""


class RateLimits(Reply):
    """These limits apply to each client address. Moves have no rate limit."""

    games_per_minute: int
    """This limits new games, challenges, tournaments and puzzles, which are counted together.
    Each board that a tournament deals is a new game, and so is an imported replay."""
    players_per_minute: int
    """This limits sign-ups and sign-ins, which are counted together."""
    solver_calls_per_minute: int
    """This limits hints, analyses, reviews, new puzzles and imports, which are counted together."""
    streams_per_client: int
    """A client may have at most this many event streams and exports open at once."""


class SignInProvider(Reply):
    """This is the OpenID Connect provider whose ID tokens `POST /v1/sign-ins` accepts."""

    issuer: str


class Config(Reply):
    """These are the server's presets, limits and settings."""

    presets: dict[str, PresetSize]
    """These are the standard boards, keyed by the name of the preset."""
    limits: Limits
    rate_limits: RateLimits | None
    """This is null if rate limits are turned off."""
    show_mines: bool
    """This is true if a lost or resigned game shows its mines."""
    sign_in: SignInProvider | None
    """This is null if the server has no sign-in provider."""
    languages: list[str]
    """These are the languages that `Accept-Language` can choose, as BCP 47 tags. The first one is
    the default."""


class Health(Reply):
    """This reply means that the server and its database are working."""

    status: str
    """The status is always `ok`."""
