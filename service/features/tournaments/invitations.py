"""Creates and redeems the invitation codes of a tournament with seats. Only hashes are stored."""

import re
from collections.abc import Sequence

from sqlalchemy import Connection, delete, insert

from service.db.idempotency import Attempt
from service.db.tables import tournament_invitations
from service.errors import Code, Refusal
from service.features.players.tokens import INVITATION_PREFIX, hash_token, new_invitation_code
from service.features.tournaments.repository import TournamentRow
from service.wording import Message

# People paste a code together with quotes, spaces or other parts of the message that brought it.
_CODE = re.compile(INVITATION_PREFIX + "[A-Za-z0-9_-]+")


def new_codes(attempt: Attempt, seats: int | None) -> list[str]:
    return [new_invitation_code(attempt, number) for number in range(1, (seats or 0) + 1)]


def add(connection: Connection, tournament: TournamentRow, codes: Sequence[str]) -> None:
    if rows := [{"tournament_key": tournament.key, "hash": hash_token(code)} for code in codes]:
        connection.execute(insert(tournament_invitations), rows)


def redeem(connection: Connection, tournament: TournamentRow, code: str | None) -> None:
    """Uses the code up, or raises a `Refusal` if it is missing, wrong or already used."""
    if not code:
        detail = Message("This tournament needs an invitation code. Ask its host for one.")
        raise Refusal(Code.FORBIDDEN, detail)
    found = _CODE.search(code)
    using = delete(tournament_invitations).filter_by(tournament_key=tournament.key)
    if not (found and connection.execute(using.filter_by(hash=hash_token(found[0]))).rowcount):
        detail = Message(
            "This invitation code is wrong, or another player has used it. Ask the tournament's "
            "host for another."
        )
        raise Refusal(Code.FORBIDDEN, detail)
