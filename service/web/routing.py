"""Helpers for declaring routes, in addition to FastAPI's own decorators and `Depends`."""

from collections.abc import Callable, Coroutine, Mapping
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

from fastapi import Body, Depends, Request, Response, params
from fastapi.dependencies.utils import get_flat_params, request_params_to_args
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute

from service.db.encoding import UnstorableText
from service.errors import Code, Refusal
from service.web.body import JsonRequest, parse_json, read_body
from service.web.scheduling import MAX_CHEAP_INPUT_BYTES, LoopScheduler, loop_scheduler
from service.web.schemas import FieldCode, RequestBody
from service.web.validation import InvalidRequest, validate_body

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

BODY_METHODS = frozenset({"POST", "PUT", "PATCH"})


def provide(service: type[object]) -> Any:
    """Returns a dependency that injects the instance of `service` which `app.py` created.

    Use it as in `Annotated[GameService, provide(GameService)]`.
    """

    async def instance(request: Request) -> object:
        return request.app.state.services[service]

    return Depends(instance)


def costly(endpoint: Endpoint) -> Endpoint:
    """Marks a route that can keep the event loop busy for much longer than a move does.

    Requests to such a route wait in a fair queue, which serves the clients in turn. A route that
    calls `Database.read` or the solver's pool needs no mark, because those calls already charge the
    client for the remainder of the request.
    """
    vars(endpoint)["wait_for_turn"] = LoopScheduler.costly_work
    return endpoint


def long_running(endpoint: Endpoint) -> Endpoint:
    """Marks a route that builds a large reply over several transactions.

    Only a few requests to such a route run at once, which bounds the memory that their unfinished
    replies take. The others wait in a fair queue.
    """
    vars(endpoint)["wait_for_turn"] = LoopScheduler.long_running_work
    return endpoint


def problems(*codes: Code) -> dict[int | str, dict[str, Any]]:
    """Returns a value for a route's `responses` that declares the route's error codes.

    Leave out the errors of reading a body, of validation and of a required token. `build_spec` adds
    those automatically.
    """
    responses: dict[int | str, dict[str, Any]] = {}
    for code in codes:
        responses.setdefault(code.status, {"x-codes": []})["x-codes"].append(code)
    return responses


def examples(bodies: Mapping[str, object]) -> Any:
    """Declares named examples of a request body. The first example must succeed unedited."""
    return Body(
        openapi_examples={name: {"summary": name, "value": bodies[name]} for name in bodies}
    )


class JsonRoute(APIRoute):
    """A FastAPI route that applies this API's rules for input.

    A body has a size limit, and is read as JSON regardless of its `Content-Type`. Unknown query
    parameters are refused if the route declares a query or takes a body. A request that is both
    invalid and unauthorized gets a 422, not a 401.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        if options.get("status_code") == 204:
            # FastAPI would give the empty reply a JSON `Content-Type`.
            options["response_class"] = Response
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        wait_for_turn = getattr(self.endpoint, "wait_for_turn", lambda _scheduler: nullcontext())

        async def check_and_handle(request: Request) -> Response:
            scheduler = loop_scheduler(request.scope)
            await self._check_query(request)
            has_body = request.method in BODY_METHODS
            raw = await read_body(request.scope, request.receive) if has_body else None
            try:
                # The body waits unparsed, because its parsed form can take 30 times the memory.
                async with wait_for_turn(scheduler):
                    if raw is not None:
                        request = await self._with_parsed_body(request, raw)
                    return await handle(request)
            except UnstorableText as refusal:
                raise InvalidRequest.at(await _non_ascii_field(request), refusal.detail) from None
            except Refusal as refusal:
                # FastAPI authenticates before it validates. Validating here lets a 422 take
                # precedence over the 401.
                if refusal.code is Code.UNAUTHORIZED:
                    await self._validate(request)
                raise

        return check_and_handle

    @cached_property
    def query_fields(self) -> list[Any]:
        """Returns the query parameters, including those that dependencies declare."""
        fields = get_flat_params(self.dependant)
        return [field for field in fields if isinstance(field.field_info, params.Query)]

    async def _with_parsed_body(self, request: Request, raw: bytearray) -> Request:
        model = self.body_field and self.body_field.field_info.annotation
        parsed = await parse_json(request.scope, raw, model)
        if self.body_field is None:
            validate_body(parsed, RequestBody)
        return JsonRequest(request, parsed)

    async def _check_query(self, request: Request) -> None:
        is_long = len(request.scope["query_string"]) > MAX_CHEAP_INPUT_BYTES
        async with loop_scheduler(request.scope).costly_work() if is_long else nullcontext():
            self._refuse_unknown_parameters(request)

    def _refuse_unknown_parameters(self, request: Request) -> None:
        if known := [field.alias for field in self.query_fields]:
            # Ignoring a misspelt filter would silently return the wrong list.
            for name in request.query_params:
                if name not in known:
                    raise InvalidRequest.unknown_parameter(name, known)
        elif request.method in BODY_METHODS and request.scope["query_string"]:
            # `POST /v1/games?preset=expert` must not silently give a beginner game.
            detail = "This route takes no query. Its fields go in a JSON body."
            raise InvalidRequest.at("/query", detail, FieldCode.UNKNOWN_FIELD)

    async def _validate(self, request: Request) -> None:
        errors = request_params_to_args(self.dependant.path_params, request.path_params)[1]
        errors += request_params_to_args(self.query_fields, request.query_params)[1]
        if self.body_field and request.method in BODY_METHODS:
            errors += self.body_field.validate(await request.json(), loc=("body",))[1]
        if errors:
            raise RequestValidationError(errors)


async def _non_ascii_field(request: Request) -> str:
    """Returns the JSON Pointer of the first query parameter or body field with non-ASCII text.

    If there is no such field, the result is the empty pointer, which means the whole body.
    """
    fields = {f"/query/{name}": value for name, value in request.query_params.items()}
    if request.method in BODY_METHODS:
        fields |= {f"/{name}": value for name, value in (await request.json()).items()}
    texts = ((pointer, value) for pointer, value in fields.items() if isinstance(value, str))
    return next((pointer for pointer, text in texts if not text.isascii()), "")
