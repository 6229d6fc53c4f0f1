"""These tests check the rules of the code's structure that import-linter cannot express."""

import ast
import inspect
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import pytest

from service.engine.layout import Layout
from service.engine.secret import Secret
from service.engine.state import GameState
from service.features.games.store import GameStore
from service.features.puzzles.puzzle import StoredPuzzle

ROOT = Path(__file__).parents[1]


def modules(pattern):
    paths = sorted(ROOT.glob(pattern))
    assert paths
    return [import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)) for path in paths]


def is_ours(value):
    return getattr(value, "__module__", "").startswith("service.")


def types_within(annotation):
    yield annotation
    kind = get_origin(annotation) or annotation
    fields = get_type_hints(kind) if hasattr(kind, "_fields") else {}
    for inner in (*get_args(annotation), *fields.values()):
        yield from types_within(inner)


def secret_sources(value):
    """Returns the names of the function, or of the class's public methods, that return a secret."""
    members = vars(value).items() if inspect.isclass(value) else [(value.__name__, value)]
    return [
        name
        for name, member in members
        if inspect.isfunction(member) and not name.startswith("_")
        if any(
            each in (GameState, Layout, Secret, StoredPuzzle)
            for each in types_within(get_type_hints(member).get("return"))
        )
    ]


def test_nothing_that_a_route_or_a_schema_can_call_returns_the_secret_state():
    assert secret_sources(GameStore) == [
        "load",
        "load_to_change",
        "load_with_visible_mines",
        "update",
        "update_many",
    ]
    for module in modules("service/features/*/*routes.py") + modules("service/*/*/*schemas.py"):
        for value in vars(module).values():
            if (inspect.isclass(value) or inspect.isfunction(value)) and is_ours(value):
                assert secret_sources(value) == [], (module.__name__, value)


@pytest.mark.slow
def test_one_class_name_has_one_meaning():
    names = Counter(
        node.name
        for path in ROOT.glob("service/**/*.py")
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.process
def test_the_terminal_client_loads_no_server():
    code = "import sys, service.cli.play.session; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "minesweeper._client" in loaded
    assert {"sqlalchemy", "fastapi", "uvicorn"} & set(loaded) == set()


@pytest.mark.process
def test_the_public_package_loads_each_part_at_its_first_use_and_never_the_server():
    show = "print(*sys.modules)"
    code = f"import sys, minesweeper; {show}; from minesweeper import *; {show}"
    lines = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    at_first, at_last = (set(line.split()) for line in lines)
    assert {"httpx", "pydantic", "service"} & at_first == set()
    assert {"httpx", "sqlalchemy", "fastapi", "starlette", "uvicorn"} & at_last == {"httpx"}
