"""Finds a suite by its name or path, and reads its tasks."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from langsmith.schemas import Example

from agent.evals.suites.files import read_tasks, tasks_of
from agent.evals.task import Task

_HERE = Path(__file__).parent
# A name's files, and the pattern that its tasks' ids match.
BUILT_IN = {
    "nezha": (["nezha.yaml"], "*"),
    "nezha:en": (["nezha.yaml"], "nezha-en-*"),
    "nezha:zh": (["nezha.yaml"], "nezha-zh-*"),
    "workflows": (["workflows-dev.yaml", "workflows-test.yaml"], "*"),
    "workflows:dev": (["workflows-dev.yaml"], "*"),
    "workflows:test": (["workflows-test.yaml"], "*"),
}


@dataclass(frozen=True)
class Suite:
    name: str
    tasks: list[Task]

    def pick(self, patterns: list[str], limit: int | None = None) -> list[Task]:
        """The tasks whose id or kind matches a pattern; all of them when there is none."""

        def matches(task: Task, pattern: str) -> bool:
            return pattern == task.id or any(fnmatchcase(n, pattern) for n in (task.id, task.kind))

        for pattern in patterns:
            if not any(matches(task, pattern) for task in self.tasks):
                raise ValueError(f"No task in {self.name} has an id or a kind like {pattern!r}.")
        return [t for t in self.tasks if any(matches(t, p) for p in patterns or ["*"])][:limit]


def load_suite(name: str) -> Suite:
    if name in BUILT_IN:
        files, pattern = BUILT_IN[name]
        tasks = [task for file in files for task in read_tasks(_HERE / file)]
        return Suite(name, [task for task in tasks if fnmatchcase(task.id, pattern)])
    path = Path(name).expanduser()
    if not path.exists():
        raise ValueError(
            f"There is no suite {name!r}. Give a file, langsmith:DATASET, "
            f"or one of {', '.join(BUILT_IN)}."
        )
    return Suite(path.resolve().stem, read_tasks(path))


def dataset_suite(name: str, examples: dict[str, Example]) -> Suite:
    """A LangSmith dataset: inputs as a task's own fields, and outputs as its `expect`."""
    records = [
        (
            f"{name}, example {example.id}",
            {
                **(example.inputs or {}),
                "id": task,
                "kind": (example.metadata or {}).get("kind", ""),
                "expect": example.outputs or {},
            },
        )
        for task, example in examples.items()
    ]
    return Suite(name, tasks_of(records, f"The dataset {name!r}"))
