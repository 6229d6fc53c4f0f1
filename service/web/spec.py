"""The OpenAPI document: FastAPI's, made fit to generate a client from."""

import json
from importlib.metadata import version
from importlib.resources import files
from itertools import groupby
from typing import Any, TypeAlias

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from service.errors import Code, Refusal
from service.features.games.move_schemas import CellSymbol
from service.web.problem_schemas import Problem
from service.web.problems import KINDS, MEDIA_TYPE, RETRIED_STATUSES, problem_for
from service.web.routing import Auth, Operation
from service.web.validation import FieldCode, Invalid

Json: TypeAlias = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_SECURITY: dict[Auth, list[Json]] = {
    Auth.IGNORED: [],
    Auth.OPTIONAL: [{}, {"bearer": []}],
    Auth.REQUIRED: [{"bearer": []}],
}
_TAGS = {
    "Games": "Create, read, pause, resign and delete.",
    "Moves": "Each move answers with the whole game and the cells that changed.",
    "Solver": "It sees the open cells and the mine count, never the layout.",
    "Live games": "Server-sent events.",
    "Players": "Optional accounts: they own games and have statistics.",
    "Rankings": "Statistics and leaderboards.",
    "Server": "Configuration, health and metrics.",
}


def build_spec(app: FastAPI) -> Json:
    resources = files("service.web")
    spec = get_openapi(
        title="Minesweeper API",
        version=version("minesweeper-service"),
        description=(resources / "introduction.md").read_text("utf-8"),
        routes=app.routes,
        tags=[{"name": name, "description": text} for name, text in _TAGS.items()],
        separate_input_output_schemas=False,
    )
    recorded = json.loads((resources / "examples.json").read_text("utf-8"))
    schemas = _tidy_schemas(spec["components"]["schemas"])
    for route in app.routes:
        if isinstance(route, Operation):
            [method] = route.methods or set()
            operation = spec["paths"][route.path][method.lower()]
            operation["security"] = _SECURITY[route.auth]
            _describe_request(operation, route, schemas)
            _describe_success(operation, recorded.get(route.operation_id), schemas)
            operation["responses"].pop("422", None)
            operation["responses"] |= _refusals(route.codes, recorded)
    bearer = {"type": "http", "scheme": "bearer", "description": "From `POST /v1/players`."}
    spec["components"] = {"schemas": schemas, "securitySchemes": {"bearer": bearer}}
    return spec


def _tidy_schemas(found: Json) -> Json:
    problem = Problem.model_json_schema(ref_template=_SCHEMAS + "{model}")
    schemas: Json = problem.pop("$defs") | found | {"Problem": problem}
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            # Generators make a type of each title, and a required field of each default.
            field.pop("title", None)
            field.pop("default", None)
            _restore_integer_bounds(field)
    # Most symbols are no identifiers, so generators need to be told their names.
    schemas["CellSymbol"]["x-enum-varnames"] = [symbol.name for symbol in CellSymbol]
    return dict(sorted(schemas.items()))


def _restore_integer_bounds(field: Json) -> None:
    # FastAPI turns them into floats.
    for option in field.get("anyOf", [field]):
        for bound in option.keys() & {"minimum", "maximum"}:
            option[bound] = int(option[bound])


def _describe_request(operation: Json, route: Operation, schemas: Json) -> None:
    for parameter in operation.get("parameters", ()):
        # A parameter is there or not. It cannot be null.
        schema = parameter["schema"].get("anyOf", [parameter["schema"]])[0]
        dropped = ("title", "default", "description")
        parameter["schema"] = {key: value for key, value in schema.items() if key not in dropped}
    if body := operation.get("requestBody"):
        content = body["content"]["application/json"]
        body["required"] = "required" in _target(content["schema"], schemas)
        content["examples"] = {
            name: {"summary": name, "value": value} for name, value in route.examples.items()
        }


def _describe_success(operation: Json, example: object, schemas: Json) -> None:
    status, reply = next(iter(operation["responses"].items()))
    reply["description"] = "Done." if status == "204" else "Text, not JSON."
    for content in reply.get("content", {}).values():
        content["example"] = example
        if "$ref" in content["schema"]:
            reply["description"] = _target(content["schema"], schemas)["description"]
    if status == "201" and "requestBody" in operation:
        reply["headers"] = {"Location": _header("The path of what was made.", "string")}


def _refusals(codes: tuple[Code, ...], recorded: Json) -> Json:
    replies: Json = {}
    in_order = [code for code in KINDS if code in codes]
    for status, group in groupby(in_order, lambda code: KINDS[code].status):
        same_status = list(group)
        example = _problem_example(same_status[0], recorded)
        replies[str(status)] = reply = {
            "description": "\n".join(f"- `{code}`: {KINDS[code].meaning}" for code in same_status),
            "content": {MEDIA_TYPE: {"schema": {"$ref": _SCHEMAS + "Problem"}, "example": example}},
        }
        if status in RETRIED_STATUSES:
            reply["headers"] = {"Retry-After": _header("Seconds to wait.", "integer")}
    return replies


def _problem_example(code: Code, recorded: Json) -> Json:
    refusal = Refusal(code, KINDS[code].meaning)
    if code is Code.INVALID_REQUEST:
        refusal = Invalid.at("/width", "There is no such field.", FieldCode.UNKNOWN_FIELD)
    example = problem_for(refusal).model_dump(mode="json", exclude_unset=True)
    if operation_id := {Code.GAME_OVER: "resign", Code.GAME_NOT_OVER: "getGame"}.get(code):
        example["game"] = recorded[operation_id]
    return example


def _header(description: str, kind: str) -> Json:
    return {"description": description, "required": True, "schema": {"type": kind}}


def _target(reference: Json, schemas: Json) -> Json:
    target: Json = schemas[reference["$ref"].removeprefix(_SCHEMAS)]
    return target
