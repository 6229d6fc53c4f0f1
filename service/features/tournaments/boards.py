"""Supplies the boards that all entrants share in a tournament with `same_boards`.

A random board comes from a secret seed. A no-guess board is generated when the first entrant needs
it, and is then stored for the others.
"""

import hmac

from sqlalchemy import Connection, insert, select

from service.db.bitsets import pack, unpack
from service.db.tables import tournament_boards, tournaments
from service.engine.layout import Layout
from service.features.tournaments.repository import TournamentRow


def seeds(connection: Connection, tournament: TournamentRow, numbers: range) -> dict[int, int]:
    """Returns the seed of each of these boards. Knowing some seeds tells nothing about others."""
    secret = select(tournaments.c.secret).where(tournaments.c.key == tournament.key)
    key = connection.execute(secret).scalar_one()
    digests = {number: hmac.digest(key, b"%d" % number, "sha256") for number in numbers}
    # A seed is stored as a signed 64-bit integer, which leaves room for 63 random bits.
    return {number: int.from_bytes(digest[:8]) >> 1 for number, digest in digests.items()}


def find(connection: Connection, tournament: TournamentRow, number: int) -> Layout | None:
    query = select(tournament_boards.c.layout).filter_by(
        tournament_key=tournament.key, number=number
    )
    stored = connection.scalar(query)
    return None if stored is None else Layout(tournament.options.grid, unpack(stored))


def keep_first(
    connection: Connection, tournament: TournamentRow, number: int, layout: Layout
) -> Layout:
    """Stores and returns `layout`, unless another request has stored this board first.

    In that case the stored board is returned. The tournament must be locked.
    """
    if stored := find(connection, tournament, number):
        return stored
    row = {"tournament_key": tournament.key, "number": number, "layout": pack(layout.mines)}
    connection.execute(insert(tournament_boards), row)
    return layout
