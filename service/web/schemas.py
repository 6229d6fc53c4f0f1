"""Conventions that all schemas share."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

Row = Annotated[StrictInt, Field(description="From 0 at the top.")]
Col = Annotated[StrictInt, Field(description="From 0 at the left.")]
# A game can be left running for more than 2^31 of them.
Milliseconds = Annotated[int, Field(json_schema_extra={"format": "int64"})]

any_case = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


class Request(BaseModel):
    """An optional field is `X | None = None`: null means absent, and the spec gets no default."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Reply(BaseModel):
    """A `datetime` field may be given the store's milliseconds since 1970."""

    model_config = ConfigDict(use_attribute_docstrings=True, val_temporal_unit="milliseconds")


class Cell(Reply):
    """A cell of the board."""

    row: Row
    col: Col


def open_string(description: str, values: Iterable[str]) -> Any:
    """A field whose values may grow. As an enum it would make generated clients throw."""
    today = [str(value) for value in values]
    listed = ", ".join(f"`{value}`" for value in today)
    return Field(
        description=f"{description} Today one of {listed}; more may come.",
        json_schema_extra={"x-extensible-enum": [*today]},
    )
