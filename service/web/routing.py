"""How an operation is declared, and how one that takes a body is run."""

from collections.abc import Callable, Coroutine, Mapping
from enum import Enum, auto
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Path, Request, Response
from fastapi.routing import APIRoute

from service.errors import Code
from service.web import schemas as base
from service.web.body import read_body
from service.web.validation import FieldCode, Invalid

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

GameId = Annotated[str, Path(alias="id", description="The `id` of a game.")]

_BODY_METHODS = {"POST", "PATCH"}
_BODY_CODES = (Code.MALFORMED_JSON, Code.BODY_TOO_LARGE, Code.INVALID_REQUEST)


class Auth(Enum):
    """What an operation does with a token."""

    IGNORED = auto()
    OPTIONAL = auto()
    REQUIRED = auto()


class Operation(APIRoute):
    """A route, with what `spec` needs to describe it."""

    auth = Auth.IGNORED
    codes: tuple[Code, ...] = ()
    examples: Mapping[str, object] = {}

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        usual = super().get_route_handler()
        if self.body_field is not None:
            return self._handle_with_body
        takes_empty_body = bool(_BODY_METHODS & set(self.methods or ()))
        parameters = [field.alias for field in self.dependant.query_params]

        async def refuse_unknown_fields(request: Request) -> Response:
            if takes_empty_body:
                await _read(request, base.Request)
            elif parameters and (unknown := request.query_params.keys() - parameters):
                # A misspelt filter must not quietly give another list.
                raise Invalid.unknown_parameter(unknown.pop(), parameters)
            return await usual(request)

        return refuse_unknown_fields

    async def _handle_with_body(self, request: Request) -> Response:
        """Calls `endpoint(request, body, *path parameters)`, which gives a model.

        FastAPI's own handler reads a body by its Content-Type and stumbles on NaN and UTF-16.
        These endpoints need nothing else of it, and moves are a good deal faster without.
        """
        model = self.dependant.body_params[0].field_info.annotation
        body = await _read(request, model)
        reply = await self.endpoint(request, body, *request.scope["path_params"].values())
        content = reply.__pydantic_serializer__.to_json(reply)
        headers = request.scope.get("reply_headers")
        return Response(content, self.status_code or 200, headers, "application/json")


def set_location(request: Request, path: str) -> None:
    request.scope["reply_headers"] = {"Location": path}


async def _read(request: Request, model: Any) -> Any:
    if request.scope["query_string"]:
        # `POST /v1/games?preset=expert` must not quietly give a beginner game.
        sentence = "This route takes no query. Its fields go in a JSON body."
        raise Invalid.at("/query", sentence, FieldCode.UNKNOWN_FIELD)
    return await read_body(request.receive, model)


class Router(APIRouter):
    def __init__(self, prefix: str, tag: str) -> None:
        super().__init__(prefix=prefix, tags=[tag], route_class=Operation)

    def operation(
        self,
        route: str,
        operation_id: str,
        summary: str,
        *codes: Code,
        auth: Auth = Auth.IGNORED,
        examples: Mapping[str, object] | None = None,
        **options: Any,
    ) -> Callable[[Endpoint], Endpoint]:
        """`route` is like "GET /path". `codes` are the refusals that it can give, beyond those
        of reading a body. Of the request `examples`, the first must succeed as it stands."""
        method, _, path = route.partition(" ")
        if options.get("status_code") == 204:
            # Otherwise the empty reply would call itself JSON.
            options["response_class"] = Response

        def declare(endpoint: Endpoint) -> Endpoint:
            self.add_api_route(
                path,
                endpoint,
                methods=[method],
                operation_id=operation_id,
                summary=summary,
                **options,
            )
            added = self.routes[-1]
            assert isinstance(added, Operation)
            added.auth = auth
            added.examples = examples or {}
            of_body = _BODY_CODES if method in _BODY_METHODS else ()
            added.codes = (*codes, *of_body, Code.INTERNAL_ERROR)
            return endpoint

        return declare


# Refusals that whole families of operations share.
READS_GAME = (Code.GAME_NOT_FOUND, Code.UNAVAILABLE)
CHANGES_GAME = (*READS_GAME, Code.UNAUTHORIZED, Code.FORBIDDEN)
PLAYS_GAME = (*CHANGES_GAME, Code.GAME_OVER, Code.GAME_PAUSED, Code.MOVE_LIMIT)
NEEDS_PLAYER = (Code.UNAUTHORIZED, Code.UNAVAILABLE)
