"""These helpers run Node.js, the TypeScript compiler and the bundler."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from tests.support.example_site import PACKAGES

TOOLS = Path(__file__).with_name("tools") / "node_modules"


def node(folder, *arguments):
    done = subprocess.run(
        ["node", *arguments], cwd=folder, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compile_strictly(source, *more):
    options = "--strict --noUncheckedIndexedAccess --noEmit --target es2022 --module preserve"
    node(source.parent, PACKAGES / "typescript/bin/tsc", *options.split(), *more, source)


def escape_hatches(*files):
    return json.loads(node(PACKAGES, Path(__file__).with_name("escape_hatches.cjs"), *files))


def loose_texts(*files):
    return json.loads(node(PACKAGES, Path(__file__).with_name("loose_texts.cjs"), *files))


def bundle(source, target, *more):
    options = ["--bundle", "--format=esm", "--log-level=error", f"--outfile={target}"]
    subprocess.run([PACKAGES / ".bin/esbuild", source, *options, *more], check=True)
    return target


def copy_scripts(site):
    """Copies the Node.js tests of the client to a folder in which the client is installed."""
    for script in Path(__file__).parent.glob("*.mjs"):
        shutil.copy(script, site)


def declared_members(site, module):
    """Returns the public members of the first class that a module of the client declares."""
    declared = (site / f"node_modules/minesweeper-client/dist/{module}.d.ts").read_text("utf-8")
    body = declared.partition("export declare class")[2].partition("\n}")[0]
    return set(re.findall(r"^    (?:readonly |[gs]et )?(\w+)[?(<:]", body, re.MULTILINE))
