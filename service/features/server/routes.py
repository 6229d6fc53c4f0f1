"""The server's configuration, health and metrics."""

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

from service.engine.log import MAX_LOG_ENTRIES
from service.engine.options import MAX_SIDE, PRESETS
from service.errors import Code
from service.features.games.move_schemas import MAX_BATCH
from service.features.server.schemas import Config, Health, Limits, PresetSize, RateLimits
from service.runtime import metrics
from service.web.body import MAX_BODY_BYTES
from service.web.client_address import context_of
from service.web.routing import Router

router = Router("", "Server")


@router.operation("GET /v1/config", "getConfig", "Read presets and limits")
async def get_config(request: Request) -> Config:
    """What a front end needs for its new-game form, so that it need not hard-code any of it."""
    settings = context_of(request).settings
    rate_limits = RateLimits.model_validate(settings, from_attributes=True)
    return Config(
        presets={name: PresetSize(**size._asdict()) for name, size in PRESETS.items()},
        limits=Limits(
            max_side=MAX_SIDE,
            max_body_bytes=MAX_BODY_BYTES,
            max_batch=MAX_BATCH,
            max_log_entries=MAX_LOG_ENTRIES,
        ),
        rate_limits=rate_limits if settings.rate_limits else None,
        show_mines=settings.show_mines,
    )


@router.operation("GET /health", "getHealth", "Check health", Code.UNAVAILABLE)
async def get_health(request: Request) -> Health:
    """200 when the database answers, else 503 within five seconds."""
    await context_of(request).check_database()
    return Health(status="ok")


@router.operation("GET /metrics", "getMetrics", "Read metrics", response_class=PlainTextResponse)
def get_metrics() -> Response:
    """Counts and timings over all of this server's workers, in Prometheus's text format."""
    return PlainTextResponse(metrics.exposition(), media_type="text/plain; version=0.0.4")
