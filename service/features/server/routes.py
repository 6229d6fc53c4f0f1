"""Defines the routes for the server's configuration, health and metrics."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from service.db.database import Database
from service.engine.log import MAX_LOG_ENTRIES
from service.engine.options import MAX_SIDE, PRESETS
from service.errors import Code
from service.features.admin.key import has_admin_key
from service.features.games.bulk_schemas import MAX_BULK_GAMES, MAX_BULK_MOVES
from service.features.games.move_schemas import MAX_BATCH
from service.features.server import schemas
from service.languages import LANGUAGES
from service.runtime import metrics
from service.runtime.request_context import metered
from service.settings import Settings
from service.web.body import MAX_BODY_BYTES
from service.web.client_address import is_internal
from service.web.routing import JsonRoute, costly, problems, provide
from service.web.uploads import MAX_FILE_BYTES

router = APIRouter(tags=["Server"], route_class=JsonRoute)


@router.get("/v1/config", operation_id="getConfig", summary="Read presets and limits")
async def get_config(settings: Annotated[Settings, provide(Settings)]) -> schemas.Config:
    """Returns the server's presets, limits and settings, so that a front end can build its new-game
    form without hard-coding them."""
    rate_limits = schemas.RateLimits.model_validate(settings, from_attributes=True)
    issuer = settings.oidc_issuer
    return schemas.Config(
        presets={name: schemas.PresetSize(**size._asdict()) for name, size in PRESETS.items()},
        limits=schemas.Limits(
            max_side=MAX_SIDE,
            max_body_bytes=MAX_BODY_BYTES,
            max_replay_bytes=MAX_FILE_BYTES,
            max_batch=MAX_BATCH,
            max_bulk_games=MAX_BULK_GAMES,
            max_bulk_moves=MAX_BULK_MOVES,
            max_log_entries=MAX_LOG_ENTRIES,
        ),
        rate_limits=rate_limits if settings.rate_limits else None,
        show_mines=settings.show_mines,
        sign_in=schemas.SignInProvider(issuer=issuer) if issuer else None,
        languages=[language.tag for language in LANGUAGES],
    )


@router.get(
    "/health",
    operation_id="getHealth",
    summary="Check health",
    responses=problems(Code.UNAVAILABLE),
)
async def get_health(database: Annotated[Database, provide(Database)]) -> schemas.Health:
    """Answers 200 if the database responds and this process can write to it. Otherwise it answers
    503 within five seconds. A read-only standby database gives a 503. A full disk is not detected,
    and still gives a 200."""
    await database.check_health()
    return schemas.Health(status="ok")


@router.get(
    "/metrics",
    operation_id="getMetrics",
    summary="Read metrics",
    responses=problems(Code.NOT_FOUND, Code.UNAVAILABLE),
    response_class=PlainTextResponse,
)
@costly
async def get_metrics(
    request: Request, is_admin: Annotated[bool, Depends(has_admin_key)]
) -> Response:
    """Returns counts and timings for all of this server's workers, in Prometheus's text format.

    A request needs the admin key, unless it comes from a loopback or private address and has no
    `X-Forwarded-For` or `Forwarded` header. A request that needs the key and does not have it gets
    404 `not_found`.
    """
    if not is_admin and not is_internal(request.scope):
        raise HTTPException(
            404, "To read the metrics through a proxy or from a public address, send the admin key."
        )
    text = await asyncio.to_thread(metered(metrics.exposition))
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")
