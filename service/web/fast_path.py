"""Calls the move routes directly, past FastAPI's router and dependency solver.

The routes are still declared in the ordinary way, and would work without this middleware. It
supports only what they need. A route that declares anything else stops the server at start-up,
so that nothing is silently skipped.
"""

from collections.abc import Iterator, Sequence
from inspect import iscoroutinefunction
from typing import Any

from fastapi import FastAPI, Request
from fastapi.dependencies.models import Dependant
from fastapi.routing import RouteContext, iter_route_contexts
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from service.errors import Refusal
from service.web.admission import PacingMiddleware
from service.web.body import read_json, refuse_query, validate_body
from service.web.problems import problem_response
from service.web.routing import JsonRoute

_CONTENT_TYPE = (b"content-type", b"application/json")


class FastRoute(JsonRoute):
    """As a router's `route_class`, it puts the router's routes on the fast path."""


class DirectCall:
    """One route, prepared for being called directly."""

    def __init__(self, route: RouteContext) -> None:
        if unsupported := list(_unsupported_features(route)):
            raise TypeError(
                f"{route.path} cannot use FastRoute, which does not support "
                f"{' or '.join(unsupported)}. Use JsonRoute."
            )
        dependant = route.dependant
        self.route = route.original_route
        self.pattern = route.path_regex
        # Checking the literal end of the path first saves trying each pattern.
        self.suffix = (route.path_format or "").rpartition("}")[2]
        self._endpoint = dependant.call
        self._body_name = dependant.body_params[0].name
        self._body_model = dependant.body_params[0].field_info.annotation
        self._path_names = {field.name: field.alias for field in dependant.path_params}
        self._dependencies = {each.name: each.call for each in dependant.dependencies}
        self._to_json = route.response_model.__pydantic_serializer__.to_json

    async def __call__(self, scope: Scope, receive: Receive) -> bytes:
        refuse_query(scope)
        arguments = {
            self._body_name: validate_body(await read_json(scope, receive), self._body_model)
        }
        for name, alias in self._path_names.items():
            arguments[name] = scope["path_params"][alias]
        request = Request(scope)
        for name, dependency in self._dependencies.items():
            arguments[name] = await dependency(request)
        content: bytes = self._to_json(await self._endpoint(**arguments))
        return content


class FastPathMiddleware:
    def __init__(self, app: ASGIApp, calls: Sequence[DirectCall]) -> None:
        self._app = app
        self._calls = calls

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        call = self._match(scope)
        if call is None:
            await self._app(scope, receive, send)
            return
        try:
            content = await call(scope, receive)
        except (Refusal, HTTPException) as error:
            await problem_response(error, scope["path_params"])(scope, receive, send)
            return
        headers = [(b"content-length", b"%d" % len(content)), _CONTENT_TYPE]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": content})

    def _match(self, scope: Scope) -> DirectCall | None:
        if scope.get("method") == "POST":
            path = scope["path"]
            for call in self._calls:
                if path.endswith(call.suffix) and (match := call.pattern.match(path)):
                    scope["route"], scope["path_params"] = call.route, match.groupdict()
                    return call
        return None


def add_fast_path(app: FastAPI) -> None:
    """Call it after the routers are included, and before adding middleware that moves need."""
    if any(each.cls is not PacingMiddleware for each in app.user_middleware):  # type: ignore[comparison-overlap]
        raise TypeError("The fast path would skip the middleware that was added before it.")
    routes = iter_route_contexts(app.routes)
    calls = [DirectCall(route) for route in routes if isinstance(route.original_route, FastRoute)]
    app.add_middleware(FastPathMiddleware, calls=calls)


def _unsupported_features(route: RouteContext) -> Iterator[str]:
    dependant = route.dependant
    bodies = [field.field_info for field in dependant.body_params]
    paths = [field.field_info for field in dependant.path_params]
    if route.methods != {"POST"} or route.status_code not in (None, 200):
        yield "anything but a POST that answers 200"
    if not iscoroutinefunction(dependant.call):
        yield "an endpoint that is not async"
    if len(bodies) != 1 or not _is_model(bodies[0].annotation) or bodies[0].embed:
        yield "a body that is not one model"
    if any(path.annotation is not str or path.metadata for path in paths):
        yield "a path parameter that needs validation"
    if dependant.request_param_name or _has_other_parameters(dependant):
        yield "parameters from anywhere but the path, the body and dependencies"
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
        and not _has_other_parameters(dependant)
    )


def _has_other_parameters(dependant: Dependant) -> bool:
    return bool(
        dependant.query_params
        or dependant.header_params
        or dependant.cookie_params
        or dependant.response_param_name
        or dependant.background_tasks_param_name
        or dependant.http_connection_param_name
        or dependant.security_scopes_param_name
    )


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)
