"""Defines the request for a new tournament."""

import datetime as dt
from contextlib import suppress
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictInt, WithJsonSchema

from service.engine.options import BoardSource, FirstClick, GameOptions
from service.features.games.creation_schemas import BoardSize, NewGame, StartCell, middle_of
from service.features.players.names import checked_name
from service.web.schemas import FieldCode, any_case
from service.web.validation import InvalidRequest
from service.wording import Message

_MAX_NAME_LENGTH = 64
_DEFAULT_BOARDS = 10
_MAX_BOARDS = 10_000
_MAX_NO_GUESS_BOARDS = 100
_MAX_SEATS = 1_000
# For the rate limit, this many seats count as creating one more game.
_SEATS_PER_GAME = 100
_DAY_S = 86_400
_MAX_DAYS = 30
# An `opens_at` that is at most this far in the past means "now", because the sender's clock may be
# behind. An earlier time is more likely a mistake, such as a wrong time zone.
_PAST_TOLERANCE_MS = 5 * 60_000


def _time_with_offset(text: object) -> dt.datetime:
    # Pydantic would also accept a number, and guess whether it is in seconds or milliseconds.
    with suppress(ValueError):
        if (
            isinstance(text, str)
            and (time := dt.datetime.fromisoformat(text.strip().upper())).tzinfo
        ):
            return time
    raise ValueError(
        "Give a date and a time with its offset from UTC, as in 2030-06-01T09:00:00Z or "
        "2030-06-01T17:00:00+08:00."
    )


_Name = Annotated[
    str,
    AfterValidator(partial(checked_name, max_length=_MAX_NAME_LENGTH)),
    WithJsonSchema({"type": "string", "minLength": 1, "maxLength": _MAX_NAME_LENGTH}),
]
_BoardCount = Annotated[StrictInt, Field(ge=1, le=_MAX_BOARDS)]


class Plan(NamedTuple):
    """A plan is a request for a tournament that has been checked, with its defaults filled in."""

    name: str | None
    options: GameOptions
    boards: int
    counted: int
    same_boards: bool
    seats: int | None
    bots: bool
    # This is None if the tournament opens as soon as it is created.
    opens_at: int | None
    duration_ms: int

    @property
    def cost_in_games(self) -> int:
        """Returns how many new games the request counts as in the rate limit."""
        return 1 + (self.seats or 0) // _SEATS_PER_GAME


class NewTournament(BoardSize):
    """These are the options for a new tournament. All are optional, so `{}` gives each entrant ten
    beginner boards, and is open for a day to any person who has its id."""

    name: _Name | None = None
    """The name has 1 to 64 printable characters. It need not be unique."""
    no_guess: StrictBool | None = None
    """If true, every board can be solved from `start` without guessing. The default is false."""
    first_click: Annotated[FirstClick, any_case] | None = None
    """Selects how the first reveal is protected from mines. The default is `safe`, or `opening`
    with `no_guess`. The value `unprotected` is refused."""
    start: StartCell | None = None
    """The cell where the first reveal of every game must be. By default the player chooses, except
    with `no_guess` or `same_boards`. The default is then the top left cell if `first_click` is
    `safe`, and the middle cell if it is `opening`."""
    boards: _BoardCount | None = None
    """The number of boards that each entrant gets. The default is 10. With `no_guess`, the most is
    100."""
    counted: _BoardCount | None = None
    """The number of an entrant's wins that count for their rank. By default, all do. For "your best
    5 times in 200 tries", set `boards` to 200 and `counted` to 5."""
    same_boards: StrictBool | None = None
    """If true, all entrants get the same boards in the same order. This needs `seats`, because an
    entrant could otherwise study the boards with a second account. The default is false."""
    seats: Annotated[StrictInt, Field(ge=1, le=_MAX_SEATS)] | None = None
    """The number of players who may enter. Each seat has one invitation code. By default, anyone
    who has the tournament's id may enter."""
    bots: StrictBool | None = None
    """If true, bots may enter as well as people. The default is false."""
    opens_at: Annotated[dt.datetime, BeforeValidator(_time_with_offset)] | None = None
    """The time from which boards are dealt, up to 30 days ahead. Players may enter before then. By
    default, the tournament opens at once. A time up to five minutes in the past also opens it at
    once. An earlier time is refused."""
    duration_s: Annotated[StrictInt, Field(ge=1, le=_MAX_DAYS * _DAY_S)] | None = None
    """The tournament closes this many seconds after it opens. The default is a day."""

    def plan(self, now: int) -> Plan:
        """Checks that the fields fit together, and fills in the defaults."""
        boards = self.boards or _DEFAULT_BOARDS
        if self.no_guess and boards > _MAX_NO_GUESS_BOARDS:
            detail = Message(
                "A tournament without guessing has at most {most} boards.",
                most=_MAX_NO_GUESS_BOARDS,
            )
            raise InvalidRequest.at("/boards", detail, FieldCode.OUT_OF_RANGE)
        if (counted := self.counted or boards) > boards:
            detail = Message(
                "No more wins can count than there are boards. Give {boards} or less.",
                boards=boards,
            )
            raise InvalidRequest.at("/counted", detail, FieldCode.OUT_OF_RANGE)
        if self.same_boards and self.seats is None:
            raise InvalidRequest.at(
                "/same_boards",
                "`same_boards` needs `seats`. Otherwise an entrant could study the boards with a "
                "second account.",
            )
        return Plan(
            name=self.name,
            options=self._options(),
            boards=boards,
            counted=counted,
            same_boards=bool(self.same_boards),
            seats=self.seats,
            bots=bool(self.bots),
            opens_at=self._opens_at(now),
            duration_ms=1000 * (self.duration_s or _DAY_S),
        )

    def _options(self) -> GameOptions:
        if self.first_click is FirstClick.UNPROTECTED:
            detail = "A tournament always protects the first reveal. Give `safe` or `opening`."
            raise InvalidRequest.at("/first_click", detail)
        shared = {name: value for name, value in self if name in NewGame.model_fields}
        options = NewGame.model_construct(**shared).options()
        if self.same_boards and options.start is None:
            # The mines are placed around the first reveal, so the boards are only the same if
            # everyone starts at the same cell.
            is_opening = options.first_click is FirstClick.OPENING
            options = options._replace(start=middle_of(options.grid) if is_opening else 0)
        return options._replace(source=BoardSource.TOURNAMENT)

    def _opens_at(self, now: int) -> int | None:
        if self.opens_at is None:
            return None
        opens_at = round(self.opens_at.timestamp() * 1000)
        if opens_at < now - _PAST_TOLERANCE_MS:
            detail = Message("This time is in the past. Give a later one, or none to open at once.")
            raise InvalidRequest.at("/opens_at", detail, FieldCode.OUT_OF_RANGE)
        if opens_at > now + 1000 * _MAX_DAYS * _DAY_S:
            detail = Message("A tournament must open within {days} days.", days=_MAX_DAYS)
            raise InvalidRequest.at("/opens_at", detail, FieldCode.OUT_OF_RANGE)
        return opens_at if opens_at > now else None
