"""Base classes and field types for all schemas, and the schema of an error."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, GetCoreSchemaHandler
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import CoreSchema, core_schema

from service.errors import Code

# A game can run for more than 2^31 milliseconds.
Milliseconds = Annotated[int, Field(json_schema_extra={"format": "int64"})]

# Makes an enum field accept its values in any letter case, and with spaces around them.
any_case = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)

# Accepts 3 and 3.0, because JSON Schema counts both as integers. Pydantic's lax `int` cannot be
# used for this, because it would also accept "3" and true.
_WHOLE_NUMBER = core_schema.union_schema(
    [
        core_schema.int_schema(strict=True),
        core_schema.chain_schema([core_schema.is_instance_schema(float), core_schema.int_schema()]),
    ],
    mode="left_to_right",
    custom_error_type="int_type",
)


def _allow_whole_floats(schema: Any, handler: GetCoreSchemaHandler) -> None:
    """Makes each `StrictInt` in a pydantic core schema accept whole floats, such as 3.0.

    A validator could do the same, but would add a Python call to each validation.
    """
    if isinstance(schema, list | tuple):
        for item in schema:
            _allow_whole_floats(item, handler)
    elif isinstance(schema, dict):
        if schema.get("type") == "int" and schema.get("strict"):
            strict = schema.copy()
            lenient = core_schema.chain_schema([_WHOLE_NUMBER, strict])
            schema.clear()
            # Bodies are validated as Python objects, so they get the lenient schema. The strict
            # schema is used only to generate the spec.
            schema.update(core_schema.json_or_python_schema(strict, lenient))
        elif schema.get("type") == "definition-ref":
            _allow_whole_floats(handler.resolve_ref_schema(schema), handler)
        elif schema.get("type") != "json-or-python":
            _allow_whole_floats(list(schema.values()), handler)


class RequestBody(BaseModel):
    """The base class of request bodies. It refuses unknown fields.

    Declare an optional field as `X | None = None`. A null then means the same as leaving the field
    out, and the spec shows no default.
    """

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)
    # A body with more fields than this, at any depth, is refused before validation, because listing
    # an error for each field would block the event loop. A batch of 1,000 moves has 3,002 fields.
    max_fields: ClassVar[int] = 4_000

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        schema = handler(source)
        _allow_whole_floats(schema, handler)
        return schema

    @classmethod
    def problem_fields(cls, pointer: str) -> dict[str, object]:
        """Returns extra fields for the error reply, given the JSON Pointer of the first error."""
        return {}


class Reply(BaseModel):
    """The base class of replies.

    A `datetime` field also accepts milliseconds since 1970, which is how the tables store times.
    """

    model_config = ConfigDict(use_attribute_docstrings=True, val_temporal_unit="milliseconds")


def open_string(description: str, values: Iterable[str]) -> Any:
    """Declares a string field whose set of values may grow in later releases.

    The field is not an enum, because generated clients throw on an enum value that is new to them.
    """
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
    """The location of the error, such as `/row` for a field of the body, `/query/limit` or
    `/path/preset`. An empty string means the whole body.
    """
    code: Annotated[str, open_string("What is wrong.", FieldCode)]
    detail: str


class BaseProblem(Reply):
    """The fields that every error reply has. A feature adds others through `Refusal.extra`."""

    type: str
    """This is always `about:blank`. Use `code` to tell errors apart."""
    title: str
    """The name of the HTTP status."""
    status: int
    detail: str
    """What went wrong, and how to fix it. This text is meant for people. Its language follows
    `Accept-Language`, and its wording may change.
    """
    code: Annotated[
        str, open_string("The error code for programs to check. A code never changes.", Code)
    ]
    errors: list[FieldError] | SkipJsonSchema[None] = None
    """The fields that are wrong. This list is present only if `code` is `invalid_request`."""
