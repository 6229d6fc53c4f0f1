"""Ratings, as replies show them."""

from typing import Annotated

from service.engine.options import Preset
from service.web.schemas import Reply, open_string


class PresetRating(Reply):
    """A player's rating from their matches on one size."""

    preset: Annotated[str, open_string("The size.", Preset)]
    rating: int
    """It starts at 1500. A player who is 400 higher wins about ten matches in eleven."""
    matches: int
    """Rated ones."""
    provisional: bool
    """True until the tenth rated match is settled. Until then it is in no list."""


class RatedPlayer(Reply):
    """A player in the list of ratings."""

    rank: int
    """From 1. Of equal ratings, whoever had their first match earlier ranks higher."""
    player_id: str
    name: str
    """Text from a user: escape it before you put it in a page."""
    rating: int
    matches: int
    """Rated ones."""


class RatingList(Reply):
    """The players with the highest ratings."""

    items: list[RatedPlayer]
    total: int
    """How many players are ranked."""
    me: RatedPlayer | None
    """The caller's entry, at any rank. Null without one, or without a valid token."""
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""
