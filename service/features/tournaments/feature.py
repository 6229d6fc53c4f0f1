"""Declares what this feature adds to the application."""

from service.features.tournaments import closing, entrants, retention, routes
from service.features.tournaments.dealing import Dealing
from service.features.tournaments.service import TournamentService
from service.features.wiring import Feature

FEATURE = Feature(
    routers=[routes.router],
    services=[TournamentService, Dealing],
    jobs=[closing.LIST_GAMES_JOB],
    retention=[retention.RULES],
    on_games_finished=[entrants.record_finishes],
)
