"""A whole list as one parameter of a statement.

The statement's text is then the same for any number of values, so it is compiled and prepared
once, and no limit on the number of parameters applies.
"""

from typing import Any

from sqlalchemy import ARRAY, JSON, ColumnElement, Text, bindparam, sql
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

_TEXTS = JSON().with_variant(ARRAY(Text), "postgresql")


class _OneOf(FunctionElement[bool]):
    inherit_cache = True


class _Items(FunctionElement[Any]):
    inherit_cache = True


def one_of(column: ColumnElement[str], parameter: str) -> ColumnElement[bool]:
    """`column IN (...)`."""
    return _OneOf(column, bindparam(parameter, type_=_TEXTS))


def items_of(parameter: str) -> ColumnElement[Any]:
    """The JSON column of a table that has a row for each item."""
    items = _Items(bindparam(parameter, type_=JSON)).table_valued(
        sql.column("value", JSON), name="items"
    )
    return items.c.value


@compiles(_Items)
def _items(element: _Items, compiler: SQLCompiler, **options: Any) -> str:
    function = "json_each" if compiler.dialect.name == "sqlite" else "json_array_elements"
    return f"{function}({compiler.process(element.clauses, **options)})"


@compiles(_OneOf, "sqlite")
def _on_sqlite(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({values}))"


@compiles(_OneOf, "postgresql")
def _on_postgresql(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} = ANY ({values})"
