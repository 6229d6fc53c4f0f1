"""`column IN (...)` with the whole list as one parameter.

The statement's text is then the same for any number of values, so it is compiled and prepared
once, and no limit on the number of parameters applies.
"""

from typing import Any

from sqlalchemy import ARRAY, JSON, ColumnElement, Text, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

_TEXTS = JSON().with_variant(ARRAY(Text), "postgresql")


class _OneOf(FunctionElement[bool]):
    inherit_cache = True


def one_of(column: ColumnElement[str], parameter: str) -> ColumnElement[bool]:
    return _OneOf(column, bindparam(parameter, type_=_TEXTS))


@compiles(_OneOf, "sqlite")
def _on_sqlite(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({values}))"


@compiles(_OneOf, "postgresql")
def _on_postgresql(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} = ANY ({values})"
