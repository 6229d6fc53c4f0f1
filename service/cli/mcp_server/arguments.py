"""Defines the tools' arguments, and reads them as leniently as is safe."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from service.cli.mcp_server.errors import ToolError
from service.engine.options import MAX_SIDE, Preset
from service.web.schemas import any_case


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("A boolean is not a number.")
    return value


# Models also send a number as "3" or 3.0, and pydantic accepts both.
_Integer = Annotated[int, BeforeValidator(_not_boolean)]
# The optional arguments have plain schemas, because some hosts reject `anyOf` and `$ref`.
_Side = Annotated[
    _Integer | None, WithJsonSchema({"type": "integer", "minimum": 1, "maximum": MAX_SIDE})
]
_Count = Annotated[_Integer | None, WithJsonSchema({"type": "integer", "minimum": 1})]
_Switch = Annotated[bool | None, WithJsonSchema({"type": "boolean"})]
_Preset = Annotated[
    Preset | None, any_case, WithJsonSchema({"type": "string", "enum": [*map(str, Preset)]})
]


class ToolArguments(BaseModel):
    """This base class has no fields, so it also serves the tools that take no arguments."""

    # An unknown argument is refused, since ignoring one such as `"action": "flag"` could lose.
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        schema = cls.model_json_schema()
        for field in schema["properties"].values():
            field.pop("title", None)
            field.pop("default", None)
        return {key: value for key, value in schema.items() if key not in ("title", "description")}

    @classmethod
    def read(cls, given: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = [cls._fault(str(each["loc"][0]), each["type"]) for each in error.errors()]
            raise ToolError(" ".join([*faults, "Nothing was done.", cls.usage()])) from None

    @classmethod
    def usage(cls) -> str:
        return "Call this tool with no arguments."

    @classmethod
    def _fault(cls, name: str, kind: str) -> str:
        if kind == "missing":
            return f"`{name}` is missing."
        if kind == "extra_forbidden":
            return f"There is no argument `{name}`."
        field = cls.input_schema()["properties"][name]
        if "enum" in field:
            return f"`{name}` must be one of {', '.join(field['enum'])}."
        wanted = "true or false" if field["type"] == "boolean" else "one whole number"
        return f"`{name}` must be {wanted}."


class CellArguments(ToolArguments):
    row: _Integer = Field(description="The row, counted from 0 at the top.")
    col: _Integer = Field(description="The column, counted from 0 at the left.")

    @classmethod
    def usage(cls) -> str:
        return 'Give one cell in each call, as in {"row": 0, "col": 3}.'


class BoardArguments(ToolArguments):
    preset: _Preset = Field(
        None,
        description="beginner (the default) is 9x9 with 10 mines, intermediate is 16x16 with 40, "
        "and expert is 16x30 with 99.",
    )
    rows: _Side = Field(
        None, description="For a custom size, give rows, cols and mines, and no preset."
    )
    cols: _Side = Field(None, description="The number of columns of a custom size.")
    mines: _Count = Field(None, description="The number of mines of a custom size.")
    no_guess: _Switch = Field(
        None,
        description="If true, the first cell is opened for you, and logic alone solves the rest.",
    )

    @classmethod
    def usage(cls) -> str:
        return (
            "Give no arguments for a beginner game, or `preset`, or `rows`, `cols` and `mines`. "
            "You may add `no_guess`."
        )
