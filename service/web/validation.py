"""Describes what is wrong with a request's fields. It never repeats a whole value."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ValidationError

from service.errors import Code, Refusal
from service.web.schemas import FieldCode, RequestBody
from service.wording import Message, Text

Model = TypeVar("Model", bound=BaseModel)

_MAX_ERRORS = 20
_MAX_NAME_LENGTH = 64

# Our code and message for each of pydantic's error types. The placeholders are filled from the
# error's `ctx`.
_MESSAGES = {
    "missing": (FieldCode.MISSING, "This field is required."),
    "int_type": (FieldCode.WRONG_TYPE, "Give a whole number, with no quotes."),
    "int_parsing": (FieldCode.WRONG_TYPE, "Give an integer."),
    "int_parsing_size": (FieldCode.OUT_OF_RANGE, "This number is too large."),
    "bool_type": (FieldCode.WRONG_TYPE, "Give true or false, with no quotes."),
    "bool_parsing": (FieldCode.WRONG_TYPE, "Give true or false."),
    "string_type": (FieldCode.WRONG_TYPE, "Give a string."),
    "list_type": (FieldCode.WRONG_TYPE, "Give an array."),
    "dict_type": (FieldCode.WRONG_TYPE, "Give a JSON object."),
    "model_type": (FieldCode.WRONG_TYPE, "Give a JSON object."),
    "model_attributes_type": (FieldCode.WRONG_TYPE, "Give a JSON object."),
    "greater_than_equal": (FieldCode.OUT_OF_RANGE, "Give {ge} or more."),
    "less_than_equal": (FieldCode.OUT_OF_RANGE, "Give {le} or less."),
    "too_short": (FieldCode.OUT_OF_RANGE, "Give {min_length} or more items."),
    "too_long": (FieldCode.OUT_OF_RANGE, "Give {max_length} items at most."),
    "string_pattern_mismatch": (FieldCode.INVALID, "Give a string that matches {pattern}."),
    "string_too_long": (FieldCode.OUT_OF_RANGE, "Give {max_length} characters at most."),
    "enum": (FieldCode.INVALID, "Give {expected}."),
    # This type is not pydantic's. Our validators raise it when they check a size themselves.
    "out_of_range": (FieldCode.OUT_OF_RANGE, "{error}"),
}


class FieldFault(NamedTuple):
    """The data of a `FieldError`, before its `detail` is translated."""

    pointer: str
    code: FieldCode
    detail: Text


class InvalidRequest(Refusal):
    def __init__(self, faults: Sequence[FieldFault]) -> None:
        pointer, _, detail = faults[0]
        # The detail is translated only if there is one fault and its text is a `Message`. Other
        # faults concern the shape of the request, and stay in English.
        if len(faults) > 1:
            detail = f"{pointer or 'The body'}: {detail} `errors` lists more."
        elif isinstance(detail, str):
            detail = f"{pointer or 'The body'}: {detail}"
        elif pointer:
            detail = Message("{pointer}: {detail}", pointer=pointer, detail=detail)
        super().__init__(Code.INVALID_REQUEST, detail)
        self.faults = faults

    @classmethod
    def at(cls, pointer: str, detail: Text, code: FieldCode = FieldCode.INVALID) -> Self:
        return cls([FieldFault(pointer, code, detail)])

    @classmethod
    def unknown_parameter(cls, name: str, known: Sequence[str]) -> Self:
        detail = f"There is no such parameter. This route takes {', '.join(known)}."
        return cls.at(_pointer(("query", name)), detail, FieldCode.UNKNOWN_FIELD)

    @classmethod
    def from_pydantic(cls, errors: Sequence[Mapping[str, Any]], body: type[BaseModel]) -> Self:
        """Builds the refusal from pydantic's errors.

        Each error's `loc` must start with `body`, `query` or the like, as it does in FastAPI.
        """
        # A misspelt field causes two errors: an unknown field and a missing one. The unknown field
        # is listed first, because it shows the cause.
        unknown_first = sorted(errors, key=lambda error: error["type"] != "extra_forbidden")
        described = [_describe(error, body) for error in unknown_first[:_MAX_ERRORS]]
        invalid = cls(described)
        if issubclass(body, RequestBody):
            invalid.extra |= body.problem_fields(described[0].pointer)
        return invalid


def validate_body(parsed: object, model: type[Model]) -> Model:
    try:
        return model.model_validate(parsed)
    except ValidationError as error:
        errors = [{**each, "loc": ("body", *each["loc"])} for each in error.errors()]
        raise InvalidRequest.from_pydantic(errors, model) from None


def _describe(error: Mapping[str, Any], body: type[BaseModel]) -> FieldFault:
    location = error["loc"]
    # An error in a repeated parameter points to the parameter, without the index of the value.
    path = location[1:] if location[0] == "body" else location[:2]
    code, template = _MESSAGES.get(error["type"], (FieldCode.INVALID, "This value is not valid."))
    detail: Text = template.format_map(error.get("ctx", {}))
    if error["type"] == "value_error":
        # One of our validators raised this error, so its text is used. That may be a `Message`.
        raised = error["ctx"]["error"]
        detail = next((each for each in raised.args if isinstance(each, Message)), str(raised))
    elif error["type"] == "extra_forbidden":
        code, detail = FieldCode.UNKNOWN_FIELD, _unknown_field(path, body)
    elif error["type"] == "enum" and not isinstance(error["input"], str):
        code = FieldCode.WRONG_TYPE
    return FieldFault(_pointer(path), code, detail)


def _pointer(path: Sequence[object]) -> str:
    """Returns the path as a JSON Pointer (RFC 6901), with very long names cut short."""
    parts = (str(part)[:_MAX_NAME_LENGTH].replace("~", "~0").replace("/", "~1") for part in path)
    return "".join(f"/{part}" for part in parts)


def _unknown_field(path: Sequence[object], body: type[BaseModel]) -> str:
    detail = "There is no such field."
    if str(path[-1]) != str(path[-1]).lower():
        detail += " Field names are in lower case."
    if len(path) == 1:
        detail += f" This request takes {', '.join(body.model_fields) or 'none'}."
    return detail
