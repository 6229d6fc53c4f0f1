"""How a match moves two ratings: openskill's model, tuned to behave as Glicko does."""

from typing import NamedTuple

from openskill.models import PlackettLuce

PROVISIONAL_MATCHES = 10


class Skill(NamedTuple):
    """The defaults are a new player's."""

    rating: int = 1500
    # How unsure the rating is. The larger it is, the more a match moves the rating.
    deviation: float = 320.0
    matches: int = 0

    @property
    def is_provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES


# Between equals, a win gives 106 points at first, 56 after 10 matches, 22 after 30 and 9 after 100.
_MODEL = PlackettLuce(
    # Elo's scale: 400 points are odds of 10 to 1. That is 400 / ln(10) / sqrt(2).
    beta=123,
    # Added to the deviation before each match, so that a rating can follow a player who improves.
    tau=8,
    # The default shrinks the deviation more slowly, which spreads the ratings half as wide again
    # as the players' strengths.
    gamma=lambda *_: 1.0,
)


def after_match(winner: Skill, loser: Skill, *, is_draw: bool = False) -> list[Skill]:
    teams = [[_MODEL.rating(each.rating, each.deviation)] for each in (winner, loser)]
    rated = _MODEL.rate(teams, ranks=[0, 0 if is_draw else 1])
    return [
        Skill(round(new.mu), new.sigma, old.matches + 1)
        for old, [new] in zip((winner, loser), rated, strict=True)
    ]
