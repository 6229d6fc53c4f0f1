"""Runs Node.js and the TypeScript compiler, in a folder that has their packages."""

import json
import subprocess
from pathlib import Path


def node(folder, *arguments):
    done = subprocess.run(
        ["node", *arguments], cwd=folder, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compile_strictly(folder, source):
    options = "--strict --noUncheckedIndexedAccess --noEmit --target es2022 --module preserve"
    node(folder, "node_modules/typescript/bin/tsc", *options.split(), "--skipLibCheck", source)


def escape_hatches(folder, *files):
    return json.loads(node(folder, Path(__file__).with_name("escape_hatches.cjs"), *files))


def bundle(folder, source, target):
    esbuild = folder / "node_modules/.bin/esbuild"
    options = ["--bundle", "--format=esm", "--log-level=error", f"--outfile={target}"]
    subprocess.run([esbuild, source, *options], cwd=folder, check=True)
    return target
