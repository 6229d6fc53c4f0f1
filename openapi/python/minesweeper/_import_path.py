"""Deals with a user's own module named `service`, which would hide our internal package."""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path


def require_our_service() -> None:
    """Raises a clear error if `import service` would run the user's module in place of ours."""
    if (spec := find_spec("service")) and not _is_ours(spec):
        raise ImportError(
            f"{spec.origin} hides the `service` package, which `minesweeper` needs. Rename it."
        )


def path_for_server() -> list[str]:
    """Returns the entries of `sys.path` from which a private server or a worker may import.

    It leaves out a folder that has another `service`. It also leaves out the script's folder and
    the working directory, because a user's file there could hide one of the server's libraries.
    """
    entries = []
    for index, entry in enumerate(sys.path):
        folder = Path(entry).absolute()
        spec = PathFinder.find_spec("service", [str(folder)])
        is_users = not entry or (index == 0 and not sys.flags.safe_path)
        if _is_ours(spec) if spec and spec.origin else not is_users:
            entries.append(str(folder))
    return entries


def _is_ours(spec: ModuleSpec) -> bool:
    folders = spec.submodule_search_locations or []
    return any(Path(folder, "engine", "mine_placement.py").exists() for folder in folders)
