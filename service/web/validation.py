"""Says what is wrong with a request's fields. Values from the client are never repeated."""

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import Any, TypeAlias

from service.errors import Code, Refusal

_MOST_ERRORS = 20
_LONGEST_NAME = 64


class FieldCode(StrEnum):
    MISSING = auto()
    UNKNOWN_FIELD = auto()
    WRONG_TYPE = auto()
    OUT_OF_RANGE = auto()
    INVALID = auto()


# A pointer, a code and a sentence.
Fault: TypeAlias = tuple[str, FieldCode, str]

# By pydantic's error types. The braces are filled from the error's context.
_SENTENCES = {
    "missing": (FieldCode.MISSING, "This field is required."),
    "int_type": (FieldCode.WRONG_TYPE, "Give an integer, with no quotes and no decimal point."),
    "int_parsing": (FieldCode.WRONG_TYPE, "Give an integer."),
    "int_parsing_size": (FieldCode.OUT_OF_RANGE, "This number is too large."),
    "bool_type": (FieldCode.WRONG_TYPE, "Give true or false, with no quotes."),
    "bool_parsing": (FieldCode.WRONG_TYPE, "Give true or false."),
    "string_type": (FieldCode.WRONG_TYPE, "Give a string."),
    "list_type": (FieldCode.WRONG_TYPE, "Give an array."),
    "model_type": (FieldCode.WRONG_TYPE, "Give a JSON object."),
    "greater_than_equal": (FieldCode.OUT_OF_RANGE, "Give {ge} or more."),
    "less_than_equal": (FieldCode.OUT_OF_RANGE, "Give {le} or less."),
    "too_short": (FieldCode.OUT_OF_RANGE, "Give {min_length} or more items."),
    "too_long": (FieldCode.OUT_OF_RANGE, "Give {max_length} items at most."),
    "enum": (FieldCode.INVALID, "Give {expected}."),
    "value_error": (FieldCode.INVALID, "{error}"),
}


class Invalid(Refusal):
    def __init__(self, faults: Sequence[Fault]) -> None:
        pointer, _, sentence = faults[0]
        more = " `errors` lists more." if len(faults) > 1 else ""
        super().__init__(Code.INVALID_REQUEST, f"{pointer or 'The body'}: {sentence}{more}")
        self.faults = faults

    @classmethod
    def at(cls, pointer: str, sentence: str, code: FieldCode = FieldCode.INVALID) -> "Invalid":
        return cls([(pointer, code, sentence)])

    @classmethod
    def unknown_parameter(cls, name: str, known: Sequence[str]) -> "Invalid":
        sentence = f"There is no such parameter. This route takes {', '.join(known)}."
        return cls.at(_pointer(("query", name)), sentence, FieldCode.UNKNOWN_FIELD)

    @classmethod
    def from_pydantic(
        cls, errors: Sequence[Mapping[str, Any]], fields: Sequence[str] = ()
    ) -> "Invalid":
        """`fields` are those of the body, to name when it has one that is unknown."""
        # A misspelt field is also a missing one, and the spelling is the cause.
        unknown_first = sorted(errors, key=lambda error: error["type"] != "extra_forbidden")
        invalid = cls([_fault(error, fields) for error in unknown_first[:_MOST_ERRORS]])
        match unknown_first[0]["loc"]:
            case ("moves", int(index), *_):
                invalid.move_index = index
        return invalid


def _fault(error: Mapping[str, Any], fields: Sequence[str]) -> Fault:
    place = error["loc"]
    if place[:1] == ("query",):
        # A parameter that repeats is still one parameter.
        place = place[:2]
    pointer = _pointer(place)
    if error["type"] == "extra_forbidden":
        return pointer, FieldCode.UNKNOWN_FIELD, _unknown(place, fields)
    code, sentence = _SENTENCES.get(error["type"], (FieldCode.INVALID, "This value is not valid."))
    if error["type"] == "enum" and not isinstance(error["input"], str):
        code = FieldCode.WRONG_TYPE
    return pointer, code, sentence.format_map(error.get("ctx", {}))


def _pointer(place: Sequence[object]) -> str:
    parts = (str(part)[:_LONGEST_NAME].replace("~", "~0").replace("/", "~1") for part in place)
    return "".join(f"/{part}" for part in parts)


def _unknown(place: Sequence[object], fields: Sequence[str]) -> str:
    sentence = "There is no such field."
    if str(place[-1]) != str(place[-1]).lower():
        sentence += " Field names are in lower case."
    if len(place) == 1:
        sentence += f" This request takes {', '.join(fields) or 'none'}."
    return sentence
