"""The generated types are enough: nothing built on them steps around the compiler."""

import json
import re
import shutil

from tests.browser.node import compile_strictly, escape_hatches

THE_EVENT_LINE = ["parse", "data: EventData = JSON.parse(json)"]


def test_the_example_compiles_strictly_and_trusts_only_the_event_line(example):
    assert json.loads((example / "tsconfig.json").read_text())["compilerOptions"]["strict"]
    written = [path for path in example.glob("src/**/*.ts") if path.name != "schema.d.ts"]
    assert escape_hatches(example, *written) == [THE_EVENT_LINE]


def test_the_search_finds_every_kind_of_escape_hatch(example, tmp_path):
    source = tmp_path / "loose.ts"
    source.write_text("""
        import * as harmless from "any";
        a as B; <B>a; a!.b; let c!: B; let d: any; JSON.parse(e);
        // @ts-ignore
    """)
    kinds = [kind for kind, _ in escape_hatches(example, source)]
    assert kinds == ["cast", "cast", "non-null", "non-null", "any", "parse", "directive"]


def test_the_code_in_the_guide_compiles_as_printed(example, pytestconfig, tmp_path):
    guide = (pytestconfig.rootpath / "docs/front-end.md").read_text(encoding="utf-8")
    source = tmp_path / "guide.ts"
    source.write_text("\n".join(re.findall(r"```ts\n(.*?)```", guide, re.S)), encoding="utf-8")
    shutil.copy(example / "src/schema.d.ts", tmp_path)
    shutil.copytree(example / "src/client", tmp_path / "client")
    (tmp_path / "node_modules").symlink_to(example / "node_modules")

    compile_strictly(example, source)
    assert escape_hatches(example, source) == []
