"""Builds the OpenAPI spec, correcting FastAPI's output so that it generates good client code."""

import json
import sys
from collections.abc import Iterator, Mapping
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

from fastapi import FastAPI
from fastapi.dependencies.models import Dependant
from fastapi.openapi.utils import get_openapi
from fastapi.routing import RouteContext, iter_route_contexts
from fastapi.security.base import SecurityBase
from pydantic_core import to_jsonable_python

from service.errors import Code, Refusal
from service.web.problems import MEDIA_TYPE, RETRY_STATUSES, problem_fields
from service.web.routing import BODY_METHODS
from service.web.schemas import BaseProblem, FieldCode
from service.web.validation import InvalidRequest

Json: TypeAlias = dict[str, Any]
# Describes the errors whose example has an extra field. It maps an error code to the name of that
# field, and to the id of the operation whose example reply is used as the field's value.
ExampleExtras: TypeAlias = Mapping[Code, tuple[str, str]]

_SCHEMAS = "#/components/schemas/"
_FASTAPIS_DESCRIPTION = "Successful Response"
_CODES_OF_EVERY_OPERATION = (
    Code.MALFORMED_REQUEST,
    Code.REQUEST_TIMEOUT,
    Code.HEAD_TOO_LARGE,
    Code.INTERNAL_ERROR,
)


def build_spec(app: FastAPI, problem: type[BaseProblem], extras: ExampleExtras) -> Json:
    spec = get_openapi(
        title=app.title,
        version=app.version,
        description=(files("service.web") / "introduction.md").read_text("utf-8"),
        routes=app.routes,
        tags=app.openapi_tags,
        separate_input_output_schemas=False,
    )
    schemas = spec["components"]["schemas"] = _tidy_schemas(spec["components"]["schemas"], problem)
    routes = documented_routes(app)
    replies: Json = {}
    for path in {examples_file(route) for route in routes}:
        replies |= json.loads(path.read_text("utf-8")) if path.exists() else {}
    problem_extras = {code: {field: replies.get(name)} for code, (field, name) in extras.items()}
    for route in routes:
        for method in route.methods or ():
            operation = spec["paths"][route.path_format][method.lower()]
            needs_token = _describe_security(operation, route)
            codes = _take_codes(operation, method, needs_token)
            _describe_request(operation, schemas)
            _describe_success(operation, replies.get(operation["operationId"]), schemas)
            operation["responses"] |= _error_responses(codes, problem_extras)
    return spec


def documented_routes(app: FastAPI) -> list[RouteContext]:
    return [route for route in iter_route_contexts(app.routes) if route.include_in_schema]


def examples_file(route: RouteContext) -> Path:
    """Returns the path of the file with the example replies of this route's feature.

    The examples are recorded from a real server.
    """
    module = sys.modules[route.endpoint.__module__]
    return Path(module.__file__ or "").with_name("examples.json")


def _tidy_schemas(found: Json, problem: type[BaseProblem]) -> Json:
    problem_schema = problem.model_json_schema(ref_template=_SCHEMAS + "{model}")
    schemas: Json = problem_schema.pop("$defs") | found | {"Problem": problem_schema}
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            # Client generators would create a type for each title, and would treat each field that
            # has a default as required.
            field.pop("title", None)
            field.pop("default", None)
            _restore_integer_bounds(field)
    return dict(sorted(schemas.items()))


def _restore_integer_bounds(field: Json) -> None:
    # FastAPI turns an integer's minimum and maximum into floats.
    for option in field.get("anyOf", [field]):
        if option.get("type") == "integer":
            for bound in option.keys() & {"minimum", "maximum"}:
                option[bound] = int(option[bound])


def _describe_security(operation: Json, route: RouteContext) -> bool:
    """Marks an optional token as optional, which FastAPI cannot do.

    Returns whether the operation requires a token.
    """
    required = any(getattr(each, "auto_error", True) for each in _security_schemes(route.dependant))
    schemes = operation.get("security", [])
    operation["security"] = [{}, *schemes] if schemes and not required else schemes
    return required


def _security_schemes(dependant: Dependant) -> Iterator[SecurityBase]:
    if isinstance(dependant.call, SecurityBase):
        yield dependant.call
    for dependency in dependant.dependencies:
        yield from _security_schemes(dependency)


def _take_codes(operation: Json, method: str, needs_token: bool) -> set[str]:
    """Removes the placeholders of `problems(...)`, and returns all the operation's error codes."""
    codes: set[str] = set(_CODES_OF_EVERY_OPERATION)
    responses = operation["responses"]
    for status in [status for status in responses if "x-codes" in responses[status]]:
        codes.update(responses.pop(status)["x-codes"])
    responses.pop("422", None)
    if method in BODY_METHODS:
        codes |= {Code.BODY_TOO_LARGE, Code.INVALID_REQUEST}
        if not _takes_file(operation):
            codes.add(Code.MALFORMED_JSON)
    if any(parameter["in"] == "query" for parameter in operation.get("parameters", ())):
        codes.add(Code.INVALID_REQUEST)
    if needs_token:
        codes |= {Code.UNAUTHORIZED, Code.UNAVAILABLE}
    return codes


def _takes_file(operation: Json) -> bool:
    return "application/octet-stream" in operation.get("requestBody", {}).get("content", ())


def _describe_request(operation: Json, schemas: Json) -> None:
    for parameter in operation.get("parameters", ()):
        # An optional parameter can be absent but never null, so the null alternative is dropped.
        schema = parameter["schema"].get("anyOf", [parameter["schema"]])[0]
        dropped = ("title", "default", "description")
        parameter["schema"] = {key: value for key, value in schema.items() if key not in dropped}
    if (body := operation.get("requestBody")) and not _takes_file(operation):
        # An empty body counts as `{}`, so a body is required only if one of its fields is.
        body["required"] = "required" in _resolve(body["content"]["application/json"], schemas)


def _describe_success(operation: Json, example: object, schemas: Json) -> None:
    for status, reply in operation["responses"].items():
        _describe_reply(reply, status, example, schemas)
    if "201" in operation["responses"] and "requestBody" in operation:
        location = _header("The path of what was created.", "string")
        operation["responses"]["201"]["headers"] = {"Location": location}


def _describe_reply(reply: Json, status: str, example: object, schemas: Json) -> None:
    summary = "Done." if status == "204" else "Text, not JSON."
    for media_type, content in reply.get("content", {}).items():
        if content["schema"].get("format") != "binary":
            content["example"] = example
        if media_type == "application/json":
            summary = _resolve(content, schemas).get("description", "Done.")
        elif content["schema"].keys() & {"$ref", "anyOf"}:
            # For a stream, FastAPI merges the schema of the items with `type: string`. Only the
            # schema of the items is kept.
            content["schema"] = {
                k: v for k, v in content["schema"].items() if k in ("$ref", "anyOf")
            }
    if reply["description"] == _FASTAPIS_DESCRIPTION:
        reply["description"] = summary


def _error_responses(codes: set[str], extras: Mapping[Code, Json]) -> Json:
    responses: Json = {}
    in_order = [code for code in Code if code in codes]
    for status, group in groupby(in_order, lambda code: code.status):
        same_status = list(group)
        example = _problem_example(same_status[0]) | extras.get(same_status[0], {})
        responses[str(status)] = response = {
            "description": "\n".join(f"- `{code}`: {code.meaning}" for code in same_status),
            "content": {MEDIA_TYPE: {"schema": {"$ref": _SCHEMAS + "Problem"}, "example": example}},
        }
        if status in RETRY_STATUSES:
            response["headers"] = {"Retry-After": _header("Seconds to wait.", "integer")}
    return responses


def _problem_example(code: Code) -> Json:
    refusal = Refusal(code, code.meaning)
    if code is Code.INVALID_REQUEST:
        refusal = InvalidRequest.at("/width", "There is no such field.", FieldCode.UNKNOWN_FIELD)
    example: Json = to_jsonable_python(problem_fields(refusal))
    return example


def _header(description: str, kind: str) -> Json:
    return {"description": description, "required": True, "schema": {"type": kind}}


def _resolve(content: Json, schemas: Json) -> Json:
    """Returns the schema of a body, following its `$ref` if it has one."""
    schema: Json = content["schema"]
    return schemas[schema["$ref"].removeprefix(_SCHEMAS)] if "$ref" in schema else schema
