"""Provides the kind of route whose body is a file instead of JSON."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.routing import APIRoute

from service.errors import Code, Refusal
from service.web.body import read_body
from service.web.routing import JsonRoute
from service.web.scheduling import loop_scheduler
from service.web.validation import InvalidRequest
from service.wording import Message

MAX_FILE_BYTES = 2 * 1024 * 1024


def file_body(description: str) -> dict[str, Any]:
    """Returns the value of `openapi_extra` that declares an `UploadRoute`'s body in the spec."""
    content = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    return {"requestBody": {"description": description, "required": True, "content": content}}


class UploadRoute(JsonRoute):
    """A route that takes the bytes of a file, through a parameter of the type `UploadedFile`.

    Everything that the request's head shows to be wrong is refused before the file is read. Only a
    few files are read at once, which bounds the memory that they take. Until a request has its
    turn, its file waits in the network.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = APIRoute.get_route_handler(self)

        async def check_and_handle(request: Request) -> Response:
            await self._check_query(request)
            await self._validate(request)
            _check_headers(request)
            async with loop_scheduler(request.scope).upload():
                request.state.file = bytes(
                    await read_body(request.scope, request.receive, MAX_FILE_BYTES, _too_large)
                )
                try:
                    return await handle(request)
                finally:
                    # The request outlives its turn, for as long as its connection stays open.
                    del request.state.file

        return check_and_handle


async def _file(request: Request) -> bytes:
    file: bytes = request.state.file
    return file


UploadedFile = Annotated[bytes, Depends(_file)]


def _check_headers(request: Request) -> None:
    # As with JSON, any other `Content-Type` is accepted, because tools often send a wrong one.
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        detail = "Send the file itself as the body, not a form. With curl, use --data-binary @FILE."
        raise InvalidRequest.at("/header/Content-Type", detail)
    if int(request.headers.get("content-length", 0)) > MAX_FILE_BYTES:
        raise _too_large()


def _too_large() -> Refusal:
    detail = Message("A file has at most {most:,} bytes.", most=MAX_FILE_BYTES)
    return Refusal(Code.BODY_TOO_LARGE, detail)
