"""Finds a suite by its name or path, and reads its tasks."""

import random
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
    "workflows:documents": (["workflows-documents.yaml"], "*"),
    "operations": (["operations-dev.yaml", "operations-test.yaml"], "*"),
    "operations:dev": (["operations-dev.yaml"], "*"),
    "operations:test": (["operations-test.yaml"], "*"),
}


@dataclass(frozen=True)
class Suite:
    name: str
    tasks: list[Task]

    def pick(
        self,
        patterns: list[str],
        limit: int | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> list[Task]:
        """The tasks whose id or kind matches a pattern; all of them when there is none.

        `sample` draws that many of those, and `limit` keeps the first of what is left.
        """

        def matches(task: Task, pattern: str) -> bool:
            return pattern == task.id or any(fnmatchcase(n, pattern) for n in (task.id, task.kind))

        for pattern in patterns:
            if not any(matches(task, pattern) for task in self.tasks):
                raise ValueError(f"No task in {self.name} has an id or a kind like {pattern!r}.")
        tasks = [t for t in self.tasks if any(matches(t, p) for p in patterns or ["*"])]
        if sample is not None and sample < len(tasks):
            drawn = random.Random(seed).sample(range(len(tasks)), sample)
            tasks = [tasks[index] for index in sorted(drawn)]
        return tasks[:limit]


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
                "language": (example.metadata or {}).get("language", ""),
                "expect": example.outputs or {},
            },
        )
        for task, example in examples.items()
    ]
    tasks = tasks_of(records, f"The dataset {name!r}")
    for task in tasks:
        if task.python_tools or task.expect.graders:
            field = "python_tools" if task.python_tools else "graders"
            raise ValueError(
                f"The dataset {name!r} names Python to run, under {field} in the task {task.id}. "
                "A dataset is remote data and may not do that: keep such tasks in a local file."
            )
    return Suite(name, tasks)
