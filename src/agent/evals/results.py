"""A folder of results: a row a trial, written as it finishes, and the tasks behind the rows."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, model_validator

from agent.evals.grading import grade
from agent.evals.grading.verdict import Verdict
from agent.evals.task import Task
from agent.evals.transcript import Price, Transcript

FORMAT = 2
_CONTROLS = "controls.jsonl"
_READABLE = (1, FORMAT)
OUR_AGENT = "anyreact"


class Row(Verdict):
    format: int = FORMAT
    agent: str = OUR_AGENT
    model: str
    task: str
    repeat: int
    settings: dict[str, Any] = Field(default_factory=dict)
    """All else that shapes a trial: the run's settings, the time limit, the server."""
    scene: str
    """A digest of what the agent was given."""
    finished: str
    variant: str = ""
    """What `--vary` set for this row, as "KEY=VALUE, KEY=VALUE"."""
    control: str = ""
    """The built-in control that stood in for `model`, under the same settings."""
    code: str = ""
    """The release and a digest of the code that was measured. Empty in format 1."""
    judge: str = ""
    """The model that scored the rubric."""
    cost: float | None = None
    experiment: str | None = None
    transcript: Transcript

    @model_validator(mode="after")
    def _upgrade(self) -> Self:
        if self.format == 1:
            # That format knew the built-in tools only, of which one changes anything.
            for step in self.transcript.steps:
                step.changes = step.tool == "email"
            self.format = FORMAT
        return self

    def regraded(self, task: Task) -> Row:
        return self.model_copy(update=dict(grade(task, self.transcript, self.judged or None)))


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "results.jsonl"
        self.rows = _read(self.path, Row)
        self.controls = _read(folder / _CONTROLS, Row)
        self.tasks = {task.id: task for task in _read(folder / "tasks.jsonl", Task)}

    @classmethod
    @contextmanager
    def locked(cls, folder: Path) -> Iterator[Results]:
        """For writing. The system frees the lock when its holder dies, however it dies."""
        lock = FileLock(folder / ".lock", blocking=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise ValueError(f"Another evaluation is writing to {folder}.") from None
        except OSError as error:
            raise ValueError(f"Cannot write results to {folder}: {error.strerror}.") from None
        try:
            yield cls(folder)
        finally:
            lock.release()

    @property
    def task_ids(self) -> list[str]:
        """The tasks that were tried, in the order of their suite."""
        tried = {row.task for row in self.rows}
        return [task for task in self.tasks if task in tried] + sorted(tried - self.tasks.keys())

    def add(self, row: Row) -> None:
        _write(self.folder / _CONTROLS if row.control else self.path, "a", [row.model_dump()])
        (self.controls if row.control else self.rows).append(row)

    def set_aside(self, rows: list[Row]) -> None:
        """Rows that no longer count are moved out of the way, never deleted."""
        if rows:
            _write(self.folder / "superseded.jsonl", "a", (row.model_dump() for row in rows))
            gone = set(map(id, rows))
            self.rows = [row for row in self.rows if id(row) not in gone]

    def regrade(self, tasks: Iterable[Task] = ()) -> int:
        """Adopts the tasks and grades every row anew. Returns the number of rows set aside,
        because their task now gives the agent something else."""
        stale = self.adopt(tasks)
        self.set_aside(stale)
        return len(stale)

    def adopt(self, tasks: Iterable[Task]) -> list[Row]:
        """Grades every row by these tasks, and writes nothing. Returns the rows that are left as
        they were, because their task now gives the agent something else."""
        self.tasks |= {task.id: task for task in tasks}
        digests = {name: task.scene.digest for name, task in self.tasks.items()}

        def is_stale(row: Row) -> bool:
            return digests.get(row.task, row.scene) != row.scene

        def regraded(row: Row) -> Row:
            is_known = row.task in self.tasks and not is_stale(row)
            return row.regraded(self.tasks[row.task]) if is_known else row

        self.rows = list(map(regraded, self.rows))
        # A control's row costs next to nothing to make again.
        self.controls = [regraded(row) for row in self.controls if not is_stale(row)]
        return list(filter(is_stale, self.rows))

    def reprice(self, prices: Mapping[str, Price]) -> None:
        for row in self.rows:
            if row.model in prices:
                row.cost = row.transcript.usage.cost(prices[row.model])

    def save(self) -> None:
        _replace(self.folder / "tasks.jsonl", (task.plain() for task in self.tasks.values()))
        _replace(self.path, (row.model_dump() for row in self.rows))
        if self.controls or (self.folder / _CONTROLS).exists():
            _replace(self.folder / _CONTROLS, (row.model_dump() for row in self.controls))


def _read[M: BaseModel](path: Path, kind: type[M]) -> list[M]:
    if not path.is_file():
        return []
    # What follows the last line break was being written when the process was killed.
    *lines, _torn = path.read_bytes().split(b"\n")
    found = []
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            version = record.get("format", FORMAT)
            if version in _READABLE:
                found.append(kind.model_validate(record))
        except ValueError, AttributeError:
            raise ValueError(f"{path}, line {number} is damaged: repair or delete it.") from None
        if version not in _READABLE:
            raise ValueError(f"{path} has format {version}; this version reads 1 to {FORMAT}.")
    return found


def _write(path: Path, mode: str, records: Iterable[dict[str, Any]]) -> None:
    # A model can emit half of a surrogate pair, which this writes as its JSON escape.
    with path.open(mode, encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _replace(path: Path, records: Iterable[dict[str, Any]]) -> None:
    draft = path.with_suffix(".tmp")
    _write(draft, "w", records)
    draft.replace(path)
