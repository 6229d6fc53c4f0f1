"""Extends uvicorn's HTTP protocol with limits on what one connection can cost.

In this module, a request's "head" is its request line and headers. "Pipelined" requests are those
that a client sends on one connection without waiting for the earlier replies.

uvicorn's httptools protocol is its fastest, but it has faults that this subclass fixes. It accepts
a head of any size, waits forever for a request, and parses all pipelined requests at once. It loses
the body of a request that has an `Upgrade` header. It answers malformed HTTP in plain text, and
then drops the replies to earlier requests that it has not sent yet.
"""

import asyncio
from typing import Any, NoReturn, cast

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from service.errors import Code, Refusal
from service.web.connection_limit import ConnectionLimit
from service.web.malformed import explain_parser_error, malformed_request
from service.web.transports import HoldableFlow, LingeringTransport
from service.wording import Message

MAX_HEAD_BYTES = 64 * 1024
# A slice is the part of a connection's input that is parsed in one iteration of the event loop. Its
# size limits how long the connection delays others, and how many pipelined requests it can queue.
_SLICE_BYTES = 1_024
# A chunked body gets larger slices while its chunks are large, because those are cheap to parse.
_LARGE_CHUNKS_SLICE_BYTES = 8 * 1_024
# A connection with more unparsed input than this takes turns with the other such connections from
# the same address.
_MAX_UNTHROTTLED_BACKLOG_BYTES = 8 * 1_024
# The parser accepts any number of leading zeros in a Content-Length, but Python's `int` raises an
# error for thousands of digits.
_MAX_LENGTH_DIGITS = 100
# The headers that `_queue_stand_in` copies from a malformed request. They give the error reply the
# right CORS headers and language.
_HEADERS_OF_A_STAND_IN = (b"origin", b"accept-language")


class HttpProtocol(HttpToolsProtocol):
    """Handles one connection. uvicorn calls a request and its reply a "cycle"."""

    # Both values come from the app's lifespan state.
    _timeout_s: float
    _limit: ConnectionLimit

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timeout_s = self.app_state["request_timeout_s"]
        self._limit = self.app_state["connection_limit"]
        self.flow = self._flow = HoldableFlow(transport)
        self._unparsed = memoryview(b"")
        # The number of bytes parsed since the parser last finished a head, a piece of a body or a
        # request. The limit on this count therefore also covers the trailers of a chunked body.
        self._head_bytes = 0
        # The number of body bytes that are still expected, if the request has a Content-Length.
        self._body_bytes_left = 0
        self._in_request = self._in_body = self._has_large_chunks = False
        # The request that is being answered. With pipelining it can differ from `self.cycle`, which
        # is the newest request.
        self._running: RequestResponseCycle | None = None
        self._refusal: Refusal | None = None
        self._head_fault: Refusal | None = None
        self._read_timer: asyncio.TimerHandle | None = None
        self._write_timer: asyncio.TimerHandle | None = None
        self._start_read_timer()
        self._limit.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._limit.remove(self)
        self._stop_read_timer()
        self._stop_write_timer()
        self._unset_keepalive_if_required()
        if self._running and not self._running.response_complete:
            self._running.disconnected = True
            self._running.message_event.set()
        super().connection_lost(exc)

    def eof_received(self) -> bool:  # type: ignore[override]
        """Returns whether to keep the connection open after the client has stopped sending.

        The connection stays open if a request was refused, until the error reply and the replies
        before it have been sent.
        """
        return self._refusal is not None and not self.cycle.response_complete

    @property
    def is_waiting(self) -> bool:
        """Whether the connection is waiting for the client, so closing it interrupts no work."""
        return self._running is None or self._running.response_complete or self._running.more_body

    @property
    def _has_last_request(self) -> bool:
        """Whether a complete request has asked to close the connection after its reply."""
        return self.cycle is not None and not self.cycle.keep_alive and not self._in_body

    def data_received(self, data: bytes) -> None:
        if self._refusal is None:
            self._unparsed = memoryview(bytes(self._unparsed) + data if self._unparsed else data)
            self._parse_slice()

    def _parse_slice(self) -> None:
        """Parses one slice of the input, and schedules the next slice if there is more."""
        if self._refusal or self.transport.is_closing():
            return
        if self._unparsed and not self.pipeline:
            self._unset_keepalive_if_required()
            size = min(self._slice_bytes(), MAX_HEAD_BYTES - self._head_bytes)
            piece = self._unparsed[:size]
            # Even an empty view would keep the whole of the input in memory.
            self._unparsed = self._unparsed[size:] or memoryview(b"")
            self._head_bytes += len(piece)
            if refusal := self._feed(piece):
                self._refuse(refusal)
                return
        if self._unparsed and self._has_last_request:
            self._refuse(malformed_request("Send nothing after `Connection: close`."))
            return
        if self._head_bytes >= MAX_HEAD_BYTES:
            detail = f"The request line and headers have at most {MAX_HEAD_BYTES:,} bytes in all."
            self._refuse(Refusal(Code.HEAD_TOO_LARGE, detail))
            return
        self._flow.hold(bool(self._unparsed or self.pipeline))
        if self.pipeline:
            # Requests are queued, so the client is waiting for the server and must not time out.
            # `on_response_complete` resumes the parsing.
            self._stop_read_timer()
            return
        if len(self._unparsed) > _MAX_UNTHROTTLED_BACKLOG_BYTES:
            self._limit.call_in_turn(self, self._parse_slice)
        elif self._unparsed:
            self.loop.call_soon(self._parse_slice)
        if self._in_request or (self.is_waiting and self.timeout_keep_alive_task is None):
            self._start_read_timer()

    def _slice_bytes(self) -> int:
        if not self._in_body:
            return _SLICE_BYTES
        # The rest of a body with a Content-Length is parsed in one slice. It costs the parser
        # almost nothing, unlike a body in many small chunks.
        chunked_bytes = _LARGE_CHUNKS_SLICE_BYTES if self._has_large_chunks else _SLICE_BYTES
        return max(chunked_bytes, self._body_bytes_left)

    def _feed(self, data: bytes | memoryview) -> Refusal | None:
        """Parses the data. If it is malformed, returns the refusal that it should get."""
        while True:
            try:
                self.parser.feed_data(data)
                return None
            except httptools.HttpParserUpgrade as offer:
                if self.parser.get_method() == b"CONNECT":
                    detail = "This server is not a proxy, so it takes no CONNECT request."
                    return Refusal(Code.MALFORMED_REQUEST, detail)
                # Java's HttpClient and `curl --http2` offer an upgrade to HTTP/2 with every
                # request, which makes the parser stop before the body. We never upgrade, so the
                # request is parsed again without its `Upgrade` header.
                data = self._head_without_offer() + data[offer.args[0] :]
                self._reset_parser()
            except httptools.HttpParserError as error:
                return self._head_fault or explain_parser_error(error)

    def _head_without_offer(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([*lines, b"", b""])

    def _reset_parser(self) -> None:
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def on_message_begin(self) -> None:
        # The timeout of the first request runs from the moment of connecting. For a later request
        # the timer is stopped here, so that `_parse_slice` starts it afresh.
        if self.cycle is not None and not self._in_request:
            self._stop_read_timer()
        self._in_request = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        if self._has_last_request:
            # The parser allows HTTP/1.0's keep-alive, but uvicorn closes after every such reply.
            self._stop_parser("Send no request after the connection's last one.")
        length = dict(self.headers).get(b"content-length", b"0")
        if len(length) > _MAX_LENGTH_DIGITS:
            self._stop_parser("Write its Content-Length without leading zeros.")
        try:
            super().on_headers_complete()
        except (httptools.HttpParserInvalidURLError, AttributeError):
            # uvicorn raises AttributeError for a URL that has a host but no path.
            self._stop_parser("Give its URL as a path, like `/v1/config`.")
        self._head_bytes, self._body_bytes_left, self._in_body = 0, int(length), True
        # uvicorn appends a chunked body's trailers to `self.headers`, a list that it shares with
        # the app. The copy keeps the trailers from the app. Otherwise a client could forge
        # `X-Forwarded-For` in a trailer, which proxies do not check.
        self.headers = self.headers.copy()
        if not self.cycle.keep_alive:
            # The app may answer while the body is still arriving, and uvicorn then closes at once.
            self.cycle.transport = cast(asyncio.Transport, LingeringTransport(self.transport))

    def _stop_parser(self, cause: str) -> NoReturn:
        """Stops parsing, in order to refuse a head that the parser itself has accepted.

        The parser replaces a callback's exception with its own, so the refusal is also stored where
        `_feed` can find it.
        """
        self._head_fault = malformed_request(cause)
        raise self._head_fault

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._body_bytes_left -= len(body)
        self._has_large_chunks = len(body) >= _SLICE_BYTES // 2
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._head_bytes, self._in_request, self._in_body = 0, False, False
            self._stop_read_timer()
            self.cycle.transport = self.transport
            super().on_message_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        super()._start_asgi_task(cycle, app)

    def on_response_complete(self) -> None:
        was_queued = bool(self.pipeline)
        super().on_response_complete()
        if was_queued and not self.pipeline:
            self._parse_slice()

    def _start_read_timer(self) -> None:
        if self._read_timer is None:
            self._read_timer = self.loop.call_later(self._timeout_s, self._on_read_timeout)

    def _stop_read_timer(self) -> None:
        if self._read_timer is not None:
            self._read_timer.cancel()
            self._read_timer = None

    def _on_read_timeout(self) -> None:
        self._read_timer = None
        if self._in_request:
            detail = Message(
                "The whole request must arrive within {seconds:g} s. Send it again.",
                seconds=self._timeout_s,
            )
            self._refuse(Refusal(Code.REQUEST_TIMEOUT, detail))
        else:
            self.transport.close()

    def _refuse(self, refusal: Refusal) -> None:
        """Has the app answer with `refusal`, so that the reply is logged and has the usual headers.

        Earlier requests are answered first. Further input is discarded, and the connection then
        closes. If the app has already answered the refused request without reading its body, no
        second reply is sent.
        """
        self._refusal, self._unparsed = refusal, memoryview(b"")
        self._stop_read_timer()
        # The remaining input has to be read in order to be discarded.
        self._flow.hold(False)
        self._flow.resume_reading()
        lingering = cast(asyncio.Transport, LingeringTransport(self.transport))
        if self._has_last_request:
            # The client asked to close after the previous request, so the refusal is not sent. The
            # lingering close keeps a TCP reset from destroying that request's reply.
            self.cycle.transport = lingering
            return
        if not self._in_body:
            self._queue_stand_in()
        if self.cycle.response_complete:
            lingering.close()
        elif self.cycle.response_started:
            self.transport.abort()
        else:
            cast(dict[str, Any], self.cycle.scope)["refusal"] = refusal
            self.cycle.keep_alive = False
            self.cycle.transport = lingering
            self.cycle.message_event.set()

    def _queue_stand_in(self) -> None:
        """Queues a valid stand-in for a request whose head is incomplete or malformed.

        The app can only answer a request that was parsed, so it sends the refusal as its reply to
        the stand-in.
        """
        headers = dict(self.headers or ())
        kept = [b"%s: %s" % each for each in headers.items() if each[0] in _HEADERS_OF_A_STAND_IN]
        self._reset_parser()
        self.parser.feed_data(b"\r\n".join([b"GET / HTTP/1.1", *kept, b"", b""]))

    def pause_writing(self) -> None:
        super().pause_writing()
        self._watch_writes(None)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._stop_write_timer()

    def _watch_writes(self, unsent_before: int | None) -> None:
        """Disconnects a client that has read nothing for a whole timeout. A slow reader stays."""
        unsent = self.transport.get_write_buffer_size()
        if unsent == unsent_before:
            self.transport.abort()
        else:
            self._write_timer = self.loop.call_later(self._timeout_s, self._watch_writes, unsent)

    def _stop_write_timer(self) -> None:
        if self._write_timer is not None:
            self._write_timer.cancel()
