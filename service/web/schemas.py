"""Base classes and field types for all schemas, and the schema of an error."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from service.errors import Code

# A game can run for more than 2^31 milliseconds.
Milliseconds = Annotated[int, Field(json_schema_extra={"format": "int64"})]

any_case = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


class RequestBody(BaseModel):
    """An optional field is `X | None = None`: null means absent, and the spec gets no default."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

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
    """What went wrong, and how to fix it. It is for people, and its wording may change."""
    code: Annotated[str, open_string("For programs: it never changes.", Code)]
    errors: list[FieldError] | SkipJsonSchema[None] = None
    """With `invalid_request` only."""
