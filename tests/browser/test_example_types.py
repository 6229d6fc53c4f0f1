"""These tests check that code which uses the generated types never bypasses the type checker."""

import json

import pytest

from tests.browser.node import escape_hatches


def test_the_example_compiles_strictly_on_the_package_alone(example):
    assert json.loads((example / "tsconfig.json").read_text())["compilerOptions"]["strict"]
    assert escape_hatches(*example.glob("src/**/*.ts")) == []
    sources = json.loads((example / "public/dist/main.js.map").read_text())["sources"]
    foreign = {path for path in sources if not path.startswith("../../src/")}
    assert foreign
    assert {path for path in foreign if "/site/node_modules/" not in path} == set()


def test_the_client_trusts_only_what_the_service_sends(example):
    written = [path for path in example.glob("../client/src/*.ts") if path.name != "schema.ts"]
    assert escape_hatches(*sorted(written)) == [
        ["cast", "page as Reply<PagedRoute>"],
        # This copies a call's body, and the copy has the type `unknown`.
        ["parse", "JSON.parse(JSON.stringify(body))"],
        ["parse", "JSON.parse(data)"],
        ["cast", "(await contentOf(response)) as Reply<R>"],
    ]


@pytest.mark.usefixtures("example")
def test_the_search_finds_every_kind_of_escape_hatch(tmp_path):
    source = tmp_path / "loose.ts"
    source.write_text("""
        import * as harmless from "any";
        a as B; <B>a; a!.b; let c!: B; let d: any; JSON.parse(e); [1] as const;
        // @ts-ignore
    """)
    kinds = [kind for kind, _ in escape_hatches(source)]
    assert kinds == ["cast", "cast", "non-null", "non-null", "any", "parse", "directive"]
