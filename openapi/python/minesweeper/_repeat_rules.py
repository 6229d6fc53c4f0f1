"""Says, for every route, whether a request may be sent again after its reply was lost.

A write is safe to repeat only if the repeat changes nothing even when it comes late, and gets the
same kind of answer. Pausing a paused game changes nothing, but another client may have resumed it.
"""

import re
from enum import Enum, auto


class Repeat(Enum):
    # The request changes nothing.
    READ = auto()
    # The service answers a repeat as it did the first request, and changes nothing more.
    SAFE = auto()
    # The service recognises a repeat by its `Idempotency-Key`.
    KEYED = auto()
    # A repeat could act twice, or could be refused only because the first request succeeded.
    NEVER = auto()


# A test fails until this table has every route of the spec that is not a `GET`.
WRITES = {
    "POST /v1/players": Repeat.KEYED,
    "PATCH /v1/players/me": Repeat.KEYED,
    "DELETE /v1/players/me": Repeat.NEVER,
    "POST /v1/players/me/tokens": Repeat.KEYED,
    "DELETE /v1/players/me/tokens": Repeat.NEVER,
    "DELETE /v1/players/me/tokens/{token_id}": Repeat.NEVER,
    "POST /v1/sign-ins": Repeat.KEYED,
    "DELETE /v1/players/me/link": Repeat.NEVER,
    "POST /v1/games": Repeat.KEYED,
    "POST /v1/replays": Repeat.KEYED,
    "DELETE /v1/games/{id}": Repeat.NEVER,
    "POST /v1/games/{id}/pause": Repeat.NEVER,
    "POST /v1/games/{id}/resume": Repeat.NEVER,
    # The client's methods for resigning and for moves have their own ways to repeat safely.
    "POST /v1/games/{id}/resign": Repeat.NEVER,
    "POST /v1/games/{id}/reveal": Repeat.NEVER,
    "POST /v1/games/{id}/flag": Repeat.NEVER,
    "POST /v1/games/{id}/chord": Repeat.NEVER,
    "POST /v1/games/{id}/unflag": Repeat.NEVER,
    "POST /v1/games/{id}/question": Repeat.NEVER,
    "POST /v1/games/{id}/moves": Repeat.NEVER,
    "POST /v1/moves": Repeat.NEVER,
    "POST /v1/games/{id}/invitation": Repeat.KEYED,
    "POST /v1/games/{id}/members": Repeat.NEVER,
    "DELETE /v1/games/{id}/members/{player_id}": Repeat.NEVER,
    # The service logs only one hint for each version of a game.
    "POST /v1/games/{id}/hint": Repeat.SAFE,
    "POST /v1/games/{id}/analysis": Repeat.SAFE,
    "POST /v1/hint": Repeat.READ,
    "POST /v1/verdict": Repeat.READ,
    "POST /v1/analysis": Repeat.READ,
    "POST /v1/puzzles": Repeat.KEYED,
    "POST /v1/puzzles/{id}/answer": Repeat.SAFE,
    "POST /v1/challenges": Repeat.KEYED,
    "POST /v1/challenges/{id}/games": Repeat.SAFE,
    "POST /v1/challenges/{id}/start": Repeat.SAFE,
    "POST /v1/challenges/{id}/rematch": Repeat.SAFE,
    # A late repeat would queue a player whose match is already over.
    "POST /v1/queue": Repeat.NEVER,
    "DELETE /v1/queue": Repeat.SAFE,
    "POST /v1/tournaments": Repeat.KEYED,
    "POST /v1/tournaments/{id}/entrants": Repeat.SAFE,
    "POST /v1/tournaments/{id}/close": Repeat.SAFE,
    "POST /v1/tournaments/{id}/games": Repeat.SAFE,
    "PATCH /v1/admin/players/{id}": Repeat.NEVER,
    "DELETE /v1/admin/players/{id}": Repeat.NEVER,
    "POST /v1/admin/players/{id}/tokens": Repeat.NEVER,
    "DELETE /v1/admin/records/{record_id}": Repeat.NEVER,
    "DELETE /v1/admin/challenges/{id}/standings/{player_id}": Repeat.NEVER,
}
_PATTERNS = {re.sub(r"\{\w+\}", "[^/]+", route): rule for route, rule in WRITES.items()}


def rule_of(method: str, path: str) -> Repeat:
    """Returns a request's rule. A write that this release does not know is never repeated."""
    if method in ("GET", "HEAD"):
        return Repeat.READ
    request = f"{method} {path.partition('?')[0]}"
    matches = (rule for pattern, rule in _PATTERNS.items() if re.fullmatch(pattern, request))
    return next(matches, Repeat.NEVER)
