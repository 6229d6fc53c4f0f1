"""Declares what this feature adds to the application."""

from service.features.replays import routes
from service.features.replays.service import ImportService
from service.features.wiring import Feature

FEATURE = Feature(routers=[routes.router], services=[ImportService])
