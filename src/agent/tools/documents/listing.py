"""The files of a folder. No file that is not listed here is ever opened."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from langchain_core.tools import ToolException

_HIDDEN = (".", "~$")  # The second is the lock of a file that is open in Office.
_SPACES = str.maketrans("-_", "  ")


class File(NamedTuple):
    source: str
    """Its path within the folder."""
    path: str
    size: int
    changed: int
    problem: str = ""


def files(folder: Path) -> dict[str, File]:
    if not folder.is_dir():
        raise ToolException("SEARCH_DIR is not a folder")
    root = os.path.realpath(folder)
    return {file.source: file for file in _walk(root, "", {root})}


def _walk(folder: str, prefix: str, seen: set[str]) -> Iterator[File]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError as error:
        yield File(prefix, folder, 0, 0, str(error.strerror))
        return
    for entry in entries:
        if entry.name.startswith(_HIDDEN):
            continue
        source = prefix + os.fsencode(entry.name).decode(errors="replace")
        try:
            if entry.is_dir():
                # The operator's links are followed, but not round in a circle or upwards.
                real = os.path.realpath(entry.path)
                if not any(
                    f"{other}{os.sep}".startswith(real.rstrip(os.sep) + os.sep) for other in seen
                ):
                    seen.add(real)
                    yield from _walk(entry.path, f"{source}/", seen)
            elif (stat := entry.stat()) and entry.is_file():
                changed = max(stat.st_mtime_ns, stat.st_ctime_ns)
                yield File(source, entry.path, stat.st_size, changed)
        except OSError as error:
            yield File(source, entry.path, 0, 0, str(error.strerror))


def find(folder: Path, written: str) -> File:
    """By its source, or by any ending of that which only one file has."""
    listed, name = files(folder), written.strip().replace("\\", "/").removeprefix("./")
    if name in listed:
        return listed[name]
    wanted = name.removeprefix(f"{folder.as_posix()}/").casefold()
    for is_whole in (True, False):
        fitting = [source for source in listed if _is_named(source, wanted, is_whole)]
        if len(fitting) == 1:
            return listed[fitting[0]]
        if fitting:
            raise ToolException(f"several files have that name: {', '.join(fitting[:8])}")
    close = get_close_matches(wanted[:100], list(listed)[:2000], 3, 0.4)
    advice = f"Similar: {', '.join(close)}" if close else "Search for it first"
    raise ToolException(f"there is no file {written!r:.200} among the documents. {advice}")


def _is_named(source: str, wanted: str, is_whole: bool) -> bool:
    folded = source.casefold()
    if is_whole:
        return folded == wanted
    bare = folded.removesuffix(PurePosixPath(folded).suffix)
    ending = f"/{wanted}".translate(_SPACES)
    return any(f"/{one}".translate(_SPACES).endswith(ending) for one in (folded, bare))
