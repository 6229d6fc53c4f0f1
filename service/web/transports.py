"""Small changes to how uvicorn reads from and writes to a socket, for `HttpProtocol`."""

import asyncio

from uvicorn.protocols.http.flow_control import FlowControl

_LINGER_S = 5


class HoldableFlow(FlowControl):
    """uvicorn resumes reading whenever the app asks for a body, even with requests queued."""

    _held = False

    def hold(self, held: bool) -> None:
        was_held, self._held = self._held, held
        if held:
            self.pause_reading()
        elif was_held:
            self.resume_reading()

    def resume_reading(self) -> None:
        if not self._held:
            super().resume_reading()


class LingeringTransport:
    """Closing with unread input resets the connection, and the client would lose our reply."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self.write = transport.write
        self.is_closing = transport.is_closing

    def close(self) -> None:
        self._transport.write_eof()
        asyncio.get_running_loop().call_later(_LINGER_S, self._transport.abort)
