"""Loads a user's own Python: the FILE:NAME of a graph, of tools or of a grader."""

import hashlib
import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any


def split(reference: str) -> tuple[Path, str]:
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise ValueError(f"{reference!r} must be FILE:NAME, such as shop.py:tools")
    return Path(file).expanduser(), name


def load(reference: str) -> Any:
    """What the file calls NAME. A file runs once, and may import those beside it."""
    path, name = split(reference)
    if not path.is_file():
        raise ValueError(f"Cannot load {reference}: there is no file {path}.")
    module = _module(path.resolve())
    if not hasattr(module, name):
        raise ValueError(f"Cannot load {reference}: {path.name} defines no {name!r}.")
    return getattr(module, name)


@cache
def _module(path: Path) -> ModuleType:
    # A file that a sibling has imported must not run again, or its state would exist twice.
    taken = sys.modules.get(path.stem)
    if taken and getattr(taken, "__file__", None) == str(path):
        return taken
    # A user's agent.py must not take the place of this package, nor their email.py of Python's.
    is_free = not taken and path.stem not in sys.stdlib_module_names
    name = path.stem if is_free else f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise ValueError(
            f"Cannot load {path}: it raised {type(error).__name__}: {error}"
        ) from error
    return module
