"""Checks records from any source and makes tasks of them. An error names its row."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from agent.evals.loading import split
from agent.evals.suites import public
from agent.evals.suites.records import Located, json_records, yaml_records
from agent.evals.suites.replay import is_replay
from agent.evals.suites.table import table_records
from agent.evals.suites.tooltalk import tooltalk_records
from agent.evals.task import Task
from agent.tools.documents import listing

_READERS = {
    ".yaml": yaml_records,
    ".yml": yaml_records,
    ".jsonl": json_records,
    ".ndjson": json_records,
    ".json": json_records,
    ".csv": table_records,
    ".tsv": table_records,
}


def read_tasks(path: Path) -> list[Task]:
    """The tasks of a file, or of all the suite files in a folder."""
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file.suffix.lower() in _READERS)
    elif path.suffix.lower() not in _READERS:
        raise ValueError(f"{path} must end in one of {', '.join(_READERS)}.")
    tasks: dict[str, Task] = {}
    for file in files:
        records = list(_READERS[file.suffix.lower()](file))
        if records and is_replay(records[0][1]):
            records = list(tooltalk_records(file))
        _collect(tasks, records, _adapter(file))
    return _some(tasks, str(path))


def tasks_of(records: Iterable[Located], source: str) -> list[Task]:
    tasks: dict[str, Task] = {}
    _collect(tasks, records, lambda record: record)
    return _some(tasks, source)


def _some(tasks: dict[str, Task], source: str) -> list[Task]:
    if not tasks:
        raise ValueError(f"{source} holds no tasks.")
    return list(tasks.values())


def _adapter(path: Path) -> Callable[[dict[str, Any]], dict[str, Any]]:
    answers = cache(lambda: public.bfcl_answers(path))

    def adapt(record: dict[str, Any]) -> dict[str, Any]:
        try:
            if public.is_bfcl(record):
                return public.from_bfcl(record, answers())
            if public.is_hotpot(record):
                return public.from_hotpot(record)
        except (KeyError, TypeError, AttributeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ValueError(f"not a whole BFCL or HotpotQA record: {cause}") from None
        return _anchored(record, path.parent)

    return adapt


def _anchored(record: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The record with the files that it names from the suite's own folder, or their whole paths."""

    def anchor(reference: Any) -> Any:
        if not isinstance(reference, str):
            return list(map(anchor, reference)) if isinstance(reference, list) else reference
        file, name = split(reference.strip())
        if not (path := (folder / file).resolve()).is_file():
            raise ValueError(f"there is no file {path}")
        return f"{path}:{name}"

    if isinstance(record.get("files"), str):
        record = record | {"files": _packed(folder / record["files"])}
    if "python_tools" in record:
        record = record | {"python_tools": anchor(record["python_tools"])}
    if isinstance(expect := record.get("expect"), dict) and "graders" in expect:
        record = record | {"expect": expect | {"graders": anchor(expect["graders"])}}
    return record


def _packed(folder: Path) -> dict[str, str]:
    if not folder.is_dir():
        raise ValueError(f"there is no folder {folder}")
    listed = listing.files(folder).items()
    return {source: b64encode(Path(file.path).read_bytes()).decode() for source, file in listed}


def _collect(
    tasks: dict[str, Task],
    records: Iterable[Located],
    adapt: Callable[[dict[str, Any]], dict[str, Any]],
) -> None:
    for where, record in records:
        if not isinstance(record, dict):
            raise ValueError(f"{where}: a task must have fields, such as request and expect.")
        try:
            task = Task.model_validate({"id": f"task-{len(tasks) + 1}", **adapt(record)})
        except ValidationError as error:
            raise ValueError(f"{where}: {_explain(error)}.") from None
        except ValueError as error:
            raise ValueError(f"{where}: {error}.") from None
        if tasks.setdefault(task.id, task) is not task:
            raise ValueError(f"{where}: the id {task.id!r} is used twice.")


def _explain(error: ValidationError) -> str:
    problems = []
    for problem in error.errors():
        field = ".".join(part for part in problem["loc"] if isinstance(part, str))
        plain = {
            "missing": "is missing",
            "extra_forbidden": "is not a known field",
            # A tool's name is the only text with a pattern.
            "string_pattern_mismatch": "must be 1 to 64 ASCII letters, digits, _ or -",
        }
        if problem["type"] in plain:
            problems.append(f"{field} {plain[problem['type']]}")
        else:
            cause = problem["msg"].removeprefix("Value error, ")
            problems.append(f"{field}: {cause}" if field else cause)
    return "; ".join(problems)
