"""Replies that are sent piece by piece."""

from collections.abc import AsyncGenerator
from contextlib import AbstractContextManager, aclosing

from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from service.runtime import metrics
from service.runtime.request_context import current_context


class LimitedStream(StreamingResponse):
    """A streamed reply that counts against its client's limit on open streams.

    `slot` comes from `RateLimiter.stream`. A subclass must set `media_type`.
    """

    def __init__(
        self,
        pieces: AsyncGenerator[str] | AsyncGenerator[bytes],
        slot: AbstractContextManager[None],
        status_code: int = 200,
    ) -> None:
        self._pieces = pieces
        self._slot = slot
        # The header keeps nginx from buffering.
        super().__init__(pieces, status_code, {"X-Accel-Buffering": "no"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        current_context().is_streaming = True
        with self._slot, metrics.open_streams.track_inprogress():
            async with aclosing(self._pieces):
                if scope.get("is_head"):
                    await self._pieces.aclose()
                await super().__call__(scope, receive, send)
