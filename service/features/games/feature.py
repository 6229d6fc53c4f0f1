"""Declares what this feature adds to the application."""

from service.features.games import bulk_routes, list_routes, listing, move_routes, retention, routes
from service.features.games.bulk_service import BulkService
from service.features.games.creation import GameFactory
from service.features.games.list_service import GameListService
from service.features.games.service import GameService
from service.features.games.store import GameStore
from service.features.wiring import Feature

FEATURE = Feature(
    routers=[routes.router, move_routes.router, bulk_routes.router, list_routes.router],
    services=[GameStore, GameFactory, GameService, BulkService, GameListService],
    jobs=[listing.RELIST_JOB],
    retention=[retention.RULES],
    enqueue_on_player_change=[listing.on_player_change],
)
