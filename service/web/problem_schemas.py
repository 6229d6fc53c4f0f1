"""The body of every error."""

from typing import Annotated

from pydantic.json_schema import SkipJsonSchema

from service.errors import Code
from service.features.games.schemas import Game
from service.web.schemas import Reply, open_string
from service.web.validation import FieldCode


class FieldError(Reply):
    """One thing that is wrong with a request."""

    pointer: str
    """Where: `/row` in the body, `/query/limit`, `/path/preset`, or empty for the whole body."""
    code: Annotated[str, open_string("What is wrong.", FieldCode)]
    detail: str


class Problem(Reply):
    """An error, as RFC 9457 lays it out. A 4xx changes nothing."""

    type: str
    """Always `about:blank`."""
    title: str
    """The phrase of the HTTP status."""
    status: int
    detail: str
    """The cause, and the mend where there is one. For people: the wording may change."""
    code: Annotated[str, open_string("For programs: it never changes.", Code)]
    errors: list[FieldError] | SkipJsonSchema[None] = None
    """With `invalid_request` only."""
    game: Game | SkipJsonSchema[None] = None
    """With a 409 about a game only: the game as it stands, for you to redraw."""
    move_index: int | SkipJsonSchema[None] = None
    """With a batch that one of its moves made fail only: which one, from 0."""
