"""The fast path, which calls the busiest routes without FastAPI's router and dependency solver.

These routes are still declared in the ordinary way. A request with a query string or an invalid
path parameter goes through FastAPI as usual. If a route uses a FastAPI feature that the fast path
does not support, the server refuses to start, so that nothing is silently skipped.
"""

from collections.abc import Iterator, Sequence
from inspect import iscoroutinefunction
from typing import Any

from fastapi import FastAPI, Request
from fastapi.dependencies.models import Dependant
from fastapi.routing import RouteContext, iter_route_contexts
from pydantic import BaseModel
from starlette.types import Receive, Scope, Send

from service.web.body import parse_json, read_body
from service.web.routing import Endpoint
from service.web.validation import validate_body

_CONTENT_TYPE = (b"content-type", b"application/json")


def on_fast_path(endpoint: Endpoint) -> Endpoint:
    """Marks a route for the fast path.

    Use this only on a route that always waits for the database. The fast path often skips
    `LoopScheduler.pace`, so a flood of requests that never wait would keep the event loop busy.
    """
    vars(endpoint)["is_fast"] = True
    return endpoint


class DirectCall:
    """A route on the fast path, with everything that is needed to call its endpoint directly."""

    def __init__(self, route: RouteContext) -> None:
        if unsupported := list(_unsupported_features(route)):
            raise TypeError(
                f"{route.path} cannot be on the fast path, which does not support "
                f"{' or '.join(unsupported)}."
            )
        dependant = route.dependant
        [self.method] = route.methods or set[str]()
        # The fixed text after the path's last parameter. `find_call` compares it first, which is
        # cheaper than trying each route's regular expression.
        self.suffix = (route.path_format or "").rpartition("}")[2]
        self._route = route.original_route
        self._pattern = route.path_regex
        self._endpoint = dependant.call
        self._path_fields = [(each.name, each.alias, each) for each in dependant.path_params]
        self._defaults = {each.name: each.default for each in dependant.query_params}
        self._bodies = {each.name: each.field_info.annotation for each in dependant.body_params}
        self._dependencies = {each.name: each.call for each in dependant.dependencies}
        self._to_json = route.response_model.__pydantic_serializer__.to_json

    def match(self, scope: Scope) -> dict[str, Any] | None:
        """Returns the endpoint's path and query arguments, or None if the path does not match."""
        if (match := self._pattern.match(scope["path"])) is None:
            return None
        arguments = self._defaults.copy()
        for name, alias, field in self._path_fields:
            arguments[name], errors = field.validate(match[alias])
            if errors:
                return None
        scope["route"], scope["path_params"] = self._route, match.groupdict()
        return arguments

    async def __call__(
        self, arguments: dict[str, Any], scope: Scope, receive: Receive, send: Send
    ) -> None:
        for name, model in self._bodies.items():
            parsed = await parse_json(scope, await read_body(scope, receive), model)
            arguments[name] = validate_body(parsed, model)
        request = Request(scope)
        for name, dependency in self._dependencies.items():
            arguments[name] = await dependency(request)
        content: bytes = self._to_json(await self._endpoint(**arguments))
        headers = [(b"content-length", b"%d" % len(content)), _CONTENT_TYPE]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": content})


def direct_calls(app: FastAPI) -> list[DirectCall]:
    routes = iter_route_contexts(app.routes)
    return [DirectCall(route) for route in routes if hasattr(route.endpoint, "is_fast")]


def find_call(
    calls: Sequence[DirectCall], scope: Scope
) -> tuple[DirectCall, dict[str, Any]] | None:
    """Returns the call and its arguments, if the request can take the fast path."""
    if not scope["query_string"]:
        method, path = scope["method"], scope["path"]
        for call in calls:
            may_match = call.method == method and path.endswith(call.suffix)
            if may_match and (arguments := call.match(scope)) is not None:
                return call, arguments
    return None


def _unsupported_features(route: RouteContext) -> Iterator[str]:
    dependant = route.dependant
    bodies = [field.field_info for field in dependant.body_params]
    if len(route.methods or ()) != 1 or route.status_code not in (None, 200):
        yield "anything but one method that answers 200"
    if hasattr(route.endpoint, "wait_for_turn"):
        yield "a costly or long-running route"
    if not iscoroutinefunction(dependant.call):
        yield "an endpoint that is not async"
    if len(bodies) != (route.methods != {"GET"}) or any(
        not _is_model(body.annotation) or body.embed for body in bodies
    ):
        yield "a body that is not one model"
    if any(field.field_info.is_required() for field in dependant.query_params):
        yield "a required query parameter"
    if dependant.request_param_name or _has_other_parameters(dependant):
        yield "parameters from anywhere but the path, the query, the body and dependencies"
    if not all(map(_is_plain_dependency, dependant.dependencies)):
        yield "a dependency that is not a parameter and an async function of the request alone"
    reply_options = ("include", "exclude", "exclude_unset", "exclude_defaults", "exclude_none")
    if not _is_model(route.response_model) or any(
        getattr(route, f"response_model_{option}") for option in reply_options
    ):
        yield "a reply that is not one whole model"


def _is_plain_dependency(dependant: Dependant) -> bool:
    call = dependant.call
    return bool(
        dependant.name
        and (iscoroutinefunction(call) or iscoroutinefunction(type(call).__call__))
        and dependant.request_param_name
        and not (dependant.dependencies or dependant.path_params or dependant.body_params)
        and not (dependant.query_params or _has_other_parameters(dependant))
    )


def _has_other_parameters(dependant: Dependant) -> bool:
    return bool(
        dependant.header_params
        or dependant.cookie_params
        or dependant.response_param_name
        or dependant.background_tasks_param_name
        or dependant.http_connection_param_name
        or dependant.security_scopes_param_name
    )


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)
