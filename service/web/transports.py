"""Small changes to how uvicorn reads from and writes to a socket, for `HttpProtocol`."""

import asyncio

from uvicorn.protocols.http.flow_control import FlowControl

_LINGER_S = 5


class HoldableFlow(FlowControl):
    """Flow control that reads only while neither uvicorn nor `hold` has paused it.

    uvicorn pauses when 64 KiB of a body are waiting for the app, and when it queues a pipelined
    request. It resumes whenever the app asks for a body or completes a reply, even if requests are
    still queued. So the two pauses are kept apart, and neither ends the other.
    """

    _held = False
    _paused = False

    def hold(self, held: bool) -> None:
        self._held = held
        self._update()

    def pause_reading(self) -> None:
        self._paused = True
        self._update()

    def resume_reading(self) -> None:
        self._paused = False
        self._update()

    def _update(self) -> None:
        if self._held or self._paused:
            super().pause_reading()
        elif self.read_paused:
            super().resume_reading()


class LingeringTransport:
    """A transport whose `close` stops writing at once, but closes the socket a few seconds later.

    Closing a socket that has unread input resets the connection, and the client could then lose the
    reply.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self.write = transport.write
        self.is_closing = transport.is_closing

    def close(self) -> None:
        self._transport.write_eof()
        asyncio.get_running_loop().call_later(_LINGER_S, self._transport.abort)
