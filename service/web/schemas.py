"""Base classes and field types for all schemas, and the schema of an error."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, GetCoreSchemaHandler
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import CoreSchema, core_schema

from service.errors import Code

# A game can run for more than 2^31 milliseconds.
Milliseconds = Annotated[int, Field(json_schema_extra={"format": "int64"})]

# For an enum word. Spaces around it are ignored too.
any_case = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)

# JSON Schema counts 3.0 as an integer. Pydantic's lax `int` would also take "3" and true.
_WHOLE_NUMBER = core_schema.union_schema(
    [
        core_schema.int_schema(strict=True),
        core_schema.chain_schema([core_schema.is_instance_schema(float), core_schema.int_schema()]),
    ],
    mode="left_to_right",
    custom_error_type="int_type",
)


def _allow_whole_floats(schema: Any) -> None:
    """Changes each `StrictInt` within a core schema. Unlike a validator, it adds no Python call."""
    if isinstance(schema, list | tuple):
        for item in schema:
            _allow_whole_floats(item)
    elif isinstance(schema, dict):
        if schema.get("type") == "int" and schema.get("strict"):
            strict = schema.copy()
            lenient = core_schema.chain_schema([_WHOLE_NUMBER, strict])
            schema.clear()
            # Bodies are validated as Python objects. The JSON side is what the spec shows.
            schema.update(core_schema.json_or_python_schema(strict, lenient))
        elif schema.get("type") != "json-or-python":
            _allow_whole_floats(list(schema.values()))


class RequestBody(BaseModel):
    """An optional field is `X | None = None`: null means absent, and the spec gets no default."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        schema = handler(source)
        _allow_whole_floats(handler.resolve_ref_schema(schema))
        return schema

    @classmethod
    def problem_fields(cls, pointer: str) -> dict[str, object]:
        """Extra fields for the problem reply, when the first error in this body is at `pointer`."""
        return {}


class Reply(BaseModel):
    """A `datetime` field also accepts milliseconds since 1970, which is what the tables hold."""

    model_config = ConfigDict(use_attribute_docstrings=True, val_temporal_unit="milliseconds")


def open_string(description: str, values: Iterable[str]) -> Any:
    """A field that may gain values. As an enum, a new value would make generated clients throw."""
    today = [str(value) for value in values]
    listed = ", ".join(f"`{value}`" for value in today)
    return Field(
        description=f"{description} One of {listed}. Later releases may add more.",
        json_schema_extra={"x-extensible-enum": [*today]},
    )


class FieldCode(StrEnum):
    MISSING = auto()
    UNKNOWN_FIELD = auto()
    WRONG_TYPE = auto()
    OUT_OF_RANGE = auto()
    INVALID = auto()


class FieldError(Reply):
    """One thing that is wrong with a request."""

    pointer: str
    """Where: `/row` in the body, `/query/limit`, `/path/preset`, or empty for the whole body."""
    code: Annotated[str, open_string("What is wrong.", FieldCode)]
    detail: str


class BaseProblem(Reply):
    """The fields of every error. A feature's own come from `Refusal.extra`."""

    type: str
    """Always `about:blank`."""
    title: str
    """The name of the HTTP status."""
    status: int
    detail: str
    """What went wrong, and how to fix it. It is for people: it follows `Accept-Language`, and its
    wording may change."""
    code: Annotated[str, open_string("For programs: it never changes.", Code)]
    errors: list[FieldError] | SkipJsonSchema[None] = None
    """With `invalid_request` only."""
