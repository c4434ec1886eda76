"""Indexing a folder, and reading large files. Each figure comes from a new process."""

import random
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.support import office
from timings import Row
from timings.processes import python

_PRELUDE = """
import asyncio, os, pathlib, time
from agent.tools import query_table, read_document
from agent.tools.documents.library import Library
from agent.tools.search.configured import configured_search, search_folder
from agent.tools.services import Services

def timed(work):
    start = time.perf_counter()
    assert asyncio.run(work)
    print(time.perf_counter() - start)

def peak():  # `ru_maxrss` would include the parent's.
    print(int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3)

search = configured_search()[1]
config = Services(search, None, None, 0, library=Library(search_folder())).attach({})
"""
_EDIT = """
timed(search("w1 w20 w300"))
(search_folder() / "0.txt").write_text("A heron.")
timed(search("heron"))
"""
_USES = {
    "long.pdf": 'read_document.ainvoke({"source": "long.pdf, page 499"}, config)',
    "big.xlsx": 'query_table.ainvoke({"source": "big.xlsx"}, config)',
}


def _words(chance: random.Random, count: int) -> str:
    return " ".join(f"w{chance.randrange(20_000)}" for _ in range(count))


def folders() -> Iterator[Row]:
    """A fifth each of text, CSV, PDF, Word and Excel. The last three are copies of one file."""
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        office.write_pdf(folder / "0.pdf", _words(chance, 300))
        office.write_word(folder / "0.docx", "Notes", _words(chance, 300))
        office.write_sheets(folder / "0.xlsx", Rows=[_words(chance, 5).split() for _ in range(60)])
        for number in range(2000):
            (folder / f"{number}.txt").write_text(_words(chance, 300))
            rows = (_words(chance, 5).replace(" ", ";") for _ in range(60))
            (folder / f"{number}.csv").write_text("\n".join(rows))
            for suffix in ("pdf", "docx", "xlsx") if number else ():
                shutil.copy(folder / f"0.{suffix}", folder / f"{number}.{suffix}")
        first, edited = map(float, python("-c", _PRELUDE + _EDIT, SEARCH_DIR=name).split())
    work = "10,000 mixed documents: a search after one edit"
    yield Row(work, edited, first, "the first indexing", target=0.1)


def large_files() -> Iterator[Row]:
    chance = random.Random(2)
    for file, title in {"long.pdf": "A 500-page PDF", "big.xlsx": "A 100,000-row sheet"}.items():
        with tempfile.TemporaryDirectory() as name:
            if file == "long.pdf":
                office.write_pdf(Path(name, file), *(_words(chance, 400) for _ in range(500)))
            else:
                rows = ([f"INV-{n}", _words(chance, 2), n * 1.25] for n in range(100_000))
                office.write_sheets(Path(name, file), Rows=[["Id", "Supplier", "Amount"], *rows])
            (indexed, its_peak), (used, peak) = (
                map(
                    float, python("-c", f"{_PRELUDE}timed({work}); peak()", SEARCH_DIR=name).split()
                )
                for work in ('search("w1 w2 w3")', _USES[file])
            )
        work = "reading one page" if file == "long.pdf" else "its totals"
        yield Row(f"{title}: {work}", used, indexed, "indexing it")
        yield Row("The peak memory of that", peak, its_peak, "indexing it", "MB")
