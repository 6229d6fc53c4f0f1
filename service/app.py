"""The application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI

from service.features.coach import routes as solver
from service.features.context import open_context
from service.features.games import move_routes as moves
from service.features.games import routes as games
from service.features.live import routes as events
from service.features.players import routes as players
from service.features.rankings import routes as rankings
from service.features.server import routes as server
from service.settings import Settings
from service.web import swagger as docs
from service.web.cors import Cors
from service.web.middleware import Edge
from service.web.problems import answer_failures
from service.web.rate_limits import Allowances
from service.web.spec import build_spec


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        self.openapi_schema = self.openapi_schema or build_spec(self)
        return self.openapi_schema


def create_app(settings: Settings) -> FastAPI:
    """The database must have been migrated by the time that the app starts."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with open_context(settings) as app.state.context:
            yield

    app = _App(
        lifespan=lifespan,
        openapi_url=None,
        redirect_slashes=False,
        # It would export exception messages, and every request would pay for the check.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    # Routes are tried in order, so moves go first. `include_router` would match each twice.
    for module in (moves, games, solver, events, players, rankings, server, docs):
        app.router.routes += module.router.routes
    app.state.allowances = Allowances(settings)
    app.add_middleware(Edge, cors=Cors(settings.cors_origins))
    answer_failures(app)
    return app
