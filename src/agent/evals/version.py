"""Names the code that a trial measures."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

import agent
from agent.digest import digest


@cache
def agent_code() -> str:
    """The release, and a digest of the source that shapes a run, which an edit changes too."""
    root = Path(agent.__file__).parent
    sources = {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
        for path in root.rglob("*.py")
        if path.relative_to(root).parts[0] not in {"evals", "cli"}
    }
    return f"{version('anyreact')}+{digest(sources)[:8]}"
