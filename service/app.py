"""Builds the application from the list of features, and puts the web layer around their routes."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from service.db.database import Database
from service.db.job_runner import JobRunner
from service.errors import Code
from service.features.admin import feature as admin
from service.features.challenges import feature as challenges
from service.features.challenges.schemas import ChallengeEvent
from service.features.coach import feature as coach
from service.features.coop import feature as coop
from service.features.export import feature as export
from service.features.games import feature as games
from service.features.games.schemas import Game, Problem
from service.features.live import feature as live
from service.features.live.feed import Feed
from service.features.live.routes import page_router
from service.features.live.schemas import Gone
from service.features.matchmaking import feature as matchmaking
from service.features.players import feature as players
from service.features.players.deletion import deletion_job
from service.features.progress import feature as progress
from service.features.puzzles import feature as puzzles
from service.features.rankings import feature as rankings
from service.features.ratings import feature as ratings
from service.features.replays import feature as replays
from service.features.server import feature as server
from service.features.sign_in import feature as sign_in
from service.features.tournaments import feature as tournaments
from service.features.wiring import AllFeatures, build_services
from service.runtime.logs import flush_logs
from service.runtime.process_pool import ProcessPool
from service.runtime.sandbox import Sandbox
from service.settings import Settings
from service.web import swagger
from service.web.connection_limit import ConnectionLimit
from service.web.dispatch import add_dispatch
from service.web.middleware import RequestMiddleware
from service.web.problems import add_problem_handlers
from service.web.rate_limits import RateLimiter
from service.web.spec import build_spec

# Listeners and retention rules run in the order of this list, and some of them take locks. So the
# features whose listeners take locks must be listed in the order that `db/locks.py` describes.
# Within each tag, Swagger UI shows the routes in this order too.
FEATURES = AllFeatures.of(
    [
        players.FEATURE,
        sign_in.FEATURE,
        games.FEATURE,
        coop.FEATURE,
        coach.FEATURE,
        live.FEATURE,
        progress.FEATURE,
        rankings.FEATURE,
        challenges.FEATURE,
        matchmaking.FEATURE,
        ratings.FEATURE,
        tournaments.FEATURE,
        puzzles.FEATURE,
        export.FEATURE,
        replays.FEATURE,
        admin.FEATURE,
        server.FEATURE,
    ]
)
ROUTERS = [*FEATURES.routers, page_router(Game | ChallengeEvent | Gone), swagger.router]
JOB_KINDS = [deletion_job([rules.erase_player for rules in FEATURES.retention]), *FEATURES.jobs]
_TAGS = {
    "Games": "Create, read, pause, resign, delete, download and import games.",
    "Moves": "Play a game. The reply to a move has the whole game and the cells that changed.",
    "Co-op": "Play one board together, with up to 8 players.",
    "Solver": "Get hints and analyses. The solver sees only the open cells and the mine count.",
    "Puzzles": "Practise on positions that are chosen by theme or taken from your own mistakes.",
    "Live games": "Follow games and challenges as they happen, through server-sent events.",
    "Challenges": "Compete with others on the same hidden board, in a daily, a trial or a race.",
    "Matches": "Find an opponent, and earn a rating.",
    "Tournaments": "Compare players or bots over many hidden boards.",
    "Players": "Manage player accounts. An account is optional, and owns games and statistics.",
    "Rankings": "Read statistics, streaks, past challenges, records and leaderboards.",
    "Moderation": "These routes need the admin key. Under Authorize, paste it into `adminKey`.",
    "Server": "Read the server's configuration, health and metrics.",
}
# In the spec, the examples of these errors have an extra field. Each pair gives the field's name,
# and the operation whose example reply is used as the field's value.
_PROBLEM_EXAMPLES = {Code.GAME_OVER: ("game", "resign"), Code.GAME_NOT_OVER: ("game", "getGame")}


@asynccontextmanager
async def _open_services(settings: Settings) -> AsyncIterator[dict[object, Any]]:
    """Builds the services that routes ask for with `provide`, and closes them after the block."""
    async with (
        aclosing(Database(settings.database_url)) as database,
        aclosing(ProcessPool()) as pool,
        aclosing(Sandbox()) as sandbox,
    ):
        jobs = JobRunner(database, JOB_KINDS)
        given = [settings, database, pool, sandbox, jobs, RateLimiter(settings), FEATURES]
        services = build_services(FEATURES.services, given)
        with closing(services[Feed]):
            async with jobs.running():
                yield services


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        self.openapi_schema = self.openapi_schema or build_spec(self, Problem, _PROBLEM_EXAMPLES)
        return self.openapi_schema


def create_app(settings: Settings) -> FastAPI:
    """Creates the application. The database must be migrated before the application starts."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, object]]:
        async with _open_services(settings) as services:
            app.state.services = services
            # uvicorn passes this state to `HttpProtocol`, in `web/protocol.py`.
            yield {
                "request_timeout_s": settings.request_timeout_s,
                "connection_limit": ConnectionLimit(settings.trusted_proxies),
            }
        # Flush now, because a worker that is ended by a signal does not run `atexit` handlers.
        flush_logs()

    app = _App(
        title="Minesweeper API",
        version=version("minesweeper-service"),
        openapi_tags=[{"name": name, "description": text} for name, text in _TAGS.items()],
        lifespan=lifespan,
        openapi_url=None,
        redirect_slashes=False,
        # FastAPI's telemetry would export exception messages, which may hold a client's data.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    for router in ROUTERS:
        app.include_router(router)
    add_problem_handlers(app)
    add_dispatch(app)
    app.add_middleware(
        RequestMiddleware, settings=settings, logged_ids={"game_id": "/v1/games/{id}"}
    )
    return app


def close_streams(app: FastAPI) -> None:
    """Ends all event streams, so that the server can shut down.

    uvicorn waits for unfinished replies before it stops the application, and a stream would keep it
    waiting.
    """
    if services := getattr(app.state, "services", None):
        services[Feed].close()
