"""Where experiments are kept: in LangSmith when there is a key, otherwise nowhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any
from uuid import uuid4

from langsmith import Client
from langsmith.schemas import Example, TracerSession
from langsmith.utils import LangSmithError, LangSmithNotFoundError

from agent.environment import env
from agent.evals.candidate import Candidate
from agent.evals.results import Row
from agent.evals.task import Task

_FLAGS = [
    "unwanted_effects",
    "unwanted_mail",
    "false_done",
    "false_claim",
    "model_claimed",
    "false_alarm",
]


def has_key() -> bool:
    return bool(env("LANGSMITH_API_KEY") or env("LANGCHAIN_API_KEY"))


def offline_client() -> Client:
    # A default client asks the server for /info from a background thread, key or no key.
    return Client(auto_batch_tracing=False, info={}, api_key="offline")


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except LangSmithError as error:
        cause = str(error).strip().partition("\n")[0][:300]
        raise ValueError(
            f"LangSmith failed: {cause} Check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT, "
            "or pass --offline."
        ) from None


def _fields(task: Task) -> dict[str, Any]:
    labels = {"task": task.id, "kind": task.kind, "language": task.language}
    return {"inputs": task.scene.plain(), "metadata": labels}


def local_examples(tasks: list[Task]) -> dict[str, Example]:
    return {task.id: Example(id=uuid4(), **_fields(task)) for task in tasks}


def task_id(example: Example) -> str:
    return str((example.metadata or {}).get("task") or example.id)


def read_dataset(client: Client, name: str) -> dict[str, Example]:
    with explained():
        if not client.has_dataset(dataset_name=name):
            raise ValueError(f"LangSmith has no dataset named {name!r}.")
        return {task_id(example): example for example in client.list_examples(dataset_name=name)}


def sync_dataset(client: Client, name: str, tasks: list[Task]) -> dict[str, Example]:
    """Adds and updates examples, and deletes none: older experiments still point to them.

    They are matched by the task's id in their metadata, because LangSmith refuses an example id
    that was ever used, even in another dataset.
    """
    with explained():
        if not client.has_dataset(dataset_name=name):
            client.create_dataset(name, description="Tasks of the anyreact evaluation lab.")
        held = read_dataset(client, name)
        new = [
            _fields(task) | {"reference_outputs": task.expect.plain()}
            for task in tasks
            if task.id not in held
        ]
        changed = [
            _fields(task) | {"id": held[task.id].id, "outputs": task.expect.plain()}
            for task in tasks
            if task.id in held and _differs(held[task.id], task)
        ]
        if new:
            client.create_examples(dataset_name=name, examples=new)
        if changed:
            client.update_examples(dataset_name=name, updates=changed)
    return read_dataset(client, name) if new or changed else held


def _differs(example: Example, task: Task) -> bool:
    labels = [(example.metadata or {}).get(label, "") for label in ("kind", "language")]
    held = (example.inputs, example.outputs, *labels)
    return held != (task.scene.plain(), task.expect.plain(), task.kind, task.language)


def open_experiment(
    client: Client, candidate: Candidate, examples: list[Example], repeats: int, earlier: str | None
) -> TracerSession:
    """The experiment that an interrupted sweep left open, or else a new one."""
    dataset = examples[0].dataset_id
    with explained():
        try:
            found: TracerSession | None = (
                client.read_project(project_id=earlier) if earlier else None
            )
        except LangSmithNotFoundError:
            found = None
        if found and found.end_time is None and found.reference_dataset_id == dataset:
            return found
        return client.create_project(
            f"{candidate.name}-{uuid4().hex[:8]}",
            reference_dataset_id=dataset,
            metadata=metadata(candidate),
            num_examples=len(examples),
            num_repetitions=repeats,
        )


def metadata(candidate: Candidate) -> dict[str, Any]:
    about = {"agent": candidate.agent, "model": candidate.model, "version": version("anyreact")}
    return about | {"code": candidate.code, "variant": candidate.variant} | candidate.conditions


def feedback(row: Row) -> list[dict[str, Any]]:
    outcome = {"key": "outcome", "value": row.failure or row.outcome}
    if not row.scored:
        return [outcome | {"comment": "; ".join(row.reasons)}]
    scores = {
        **row.scores,
        **{name: getattr(row, name) for name in _FLAGS},
        "absorbed": len(row.absorbed),
        **{f"judged:{name}": score for name, score in row.judged.items()},
    }
    return [
        outcome,
        {"key": "passed", "score": row.passed, "comment": "; ".join(row.reasons)},
        *({"key": key, "score": score} for key, score in scores.items()),
    ]


def close_experiment(client: Client, experiment: TracerSession) -> None:
    with explained():
        client.flush()
        client.update_project(experiment.id, end_time=datetime.now(UTC))


def link(experiment: TracerSession) -> str:
    home = (experiment.url or "").partition("/projects/p/")[0]
    dataset = experiment.reference_dataset_id
    return f"{home}/datasets/{dataset}/compare?selectedSessions={experiment.id}"
