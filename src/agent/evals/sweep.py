"""Runs the trials that a folder of results still lacks, through `langsmith.aevaluate`."""

import asyncio
import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from datetime import UTC, datetime
from typing import Any, cast

from langsmith import Client, aevaluate, tracing_context
from langsmith.schemas import Example, Run

from agent.evals import langsmith_sync
from agent.evals.candidate import Candidate
from agent.evals.grading import grade
from agent.evals.results import Results, Row
from agent.evals.task import Task, TaskInput
from agent.evals.transcript import Transcript


class Sweep:
    def __init__(
        self,
        results: Results,
        tasks: list[Task],
        candidates: list[Candidate],
        repeats: int = 1,
        *,
        fresh: bool = False,
    ) -> None:
        """Makes the folder ready: what stays in it is exactly what need not run again."""
        self.results, self.candidates, self.repeats = results, candidates, repeats
        self.tasks = {task.id: task for task in tasks}
        if fresh:
            results.set_aside([row for row in results.rows if any(e.made(row) for e in candidates)])
        self.stale = results.regrade(tasks)
        results.set_aside([row for row in self.rows if row.outcome in {"outage", "crash"}])
        for candidate in candidates:
            self._refuse_other_settings(candidate)
        results.save()
        self._starting = asyncio.Lock()

    @property
    def rows(self) -> list[Row]:
        """The rows of this sweep. The folder may hold those of others too."""
        return [
            row
            for row in self.results.rows
            if row.task in self.tasks
            and row.repeat < self.repeats
            and any(candidate.made(row) for candidate in self.candidates)
        ]

    def _refuse_other_settings(self, candidate: Candidate) -> None:
        now = candidate.conditions
        for row in filter(candidate.made, self.results.rows):
            if changes := [
                f"{key} was {row.settings.get(key, 'unset')!r}, now {now.get(key, 'unset')!r}"
                for key in sorted(now | row.settings)
                if now.get(key) != row.settings.get(key)
            ]:
                raise ValueError(
                    f"{self.results.folder} holds trials of {candidate.name} with other settings "
                    f"({'; '.join(changes)}). Choose another --out, or pass --fresh."
                )

    def pending(self, candidate: Candidate) -> list[tuple[str, int]]:
        """Tasks and their repeats, a round at a time, so that half a sweep is a fair sample."""
        done = {(row.task, row.repeat) for row in self.results.rows if candidate.made(row)}
        every = ((task, repeat) for repeat in range(self.repeats) for task in self.tasks)
        return [trial for trial in every if trial not in done]

    async def run(
        self,
        client: Client | None = None,
        examples: dict[str, Example] | None = None,
        on_row: Callable[[Candidate, Row], object] = lambda *_: None,
        on_link: Callable[[Candidate, str], object] = lambda *_: None,
    ) -> None:
        """With a client, and the tasks' examples in its dataset, trials are also uploaded."""
        examples = examples or langsmith_sync.local_examples(list(self.tasks.values()))
        lanes = defaultdict(list)
        for candidate in self.candidates:
            lanes[candidate.provider].append(candidate)

        async def take_turns(lane: list[Candidate]) -> None:
            for candidate in filter(self.pending, lane):
                await self._run(candidate, client, examples, on_row, on_link)

        await asyncio.gather(*map(take_turns, lanes.values()))

    async def _run(
        self,
        candidate: Candidate,
        client: Client | None,
        examples: dict[str, Example],
        on_row: Callable[[Candidate, Row], object],
        on_link: Callable[[Candidate, str], object],
    ) -> None:
        pending, experiment = self.pending(candidate), None
        open_repeats = defaultdict(list)
        for name, repeat in pending:
            open_repeats[name].append(repeat)
        if candidate.warm_up:
            await candidate.warm_up()
        if client:
            earlier = [row.experiment for row in self.results.rows if candidate.made(row)]
            chosen = [examples[name] for name in self.tasks]
            experiment = await asyncio.to_thread(
                langsmith_sync.open_experiment,
                client,
                candidate,
                chosen,
                self.repeats,
                (earlier or [None])[-1],
            )
            on_link(candidate, langsmith_sync.link(experiment))

        async def trial(inputs: dict[str, Any]) -> dict[str, Any]:
            # Without this, the graph's traces are posted even when uploading is off.
            with nullcontext() if client else tracing_context(enabled=False):
                given = {key: inputs[key] for key in inputs.keys() & TaskInput.model_fields.keys()}
                return (await candidate.trial(TaskInput.model_validate(given))).model_dump()

        async def record(run: Run, example: Example) -> dict[str, Any]:
            task = self.tasks[langsmith_sync.task_id(example)]
            transcript = Transcript.model_validate(run.outputs)
            row = Row(
                **dict(grade(task, transcript)),
                agent=candidate.agent,
                model=candidate.model,
                task=task.id,
                repeat=open_repeats[task.id].pop(0),
                settings=candidate.conditions,
                scene=task.scene.digest,
                finished=datetime.now(UTC).isoformat(timespec="seconds"),
                code=candidate.code,
                cost=candidate.cost(transcript.usage),
                experiment=str(experiment.id) if experiment else None,
                transcript=transcript,
            )
            self.results.add(row)
            on_row(candidate, row)
            return {"results": _feedback(row)}

        async with self._starting:
            with _hushed():
                running = await aevaluate(
                    trial,
                    data=[examples[name] for name, _ in pending],
                    evaluators=[cast(Any, record)],  # The SDK awaits it, but its types omit that.
                    metadata=langsmith_sync.metadata(candidate),
                    max_concurrency=candidate.concurrency,
                    client=client or langsmith_sync.offline_client(),
                    experiment=experiment,
                    upload_runs=client is not None,
                    disable_evaluator_tracing=True,
                    blocking=False,
                )
                await asyncio.sleep(0)  # Lets the SDK bind its progress bar to the muted stream.
        await running.wait()
        if lost := len(self.pending(candidate)):
            # The SDK logs an evaluator's exception and carries on, as when the disk is full.
            raise ValueError(f"{lost} trials could not be written to {self.results.path}.")
        if client and experiment:
            await asyncio.to_thread(langsmith_sync.close_experiment, client, experiment)


@contextmanager
def _hushed() -> Iterator[None]:
    """The SDK prints a banner, a beta warning and a bar, with no switch for any of them."""
    sink = io.StringIO()
    with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings(action="ignore"):
        yield


def _feedback(row: Row) -> list[dict[str, Any]]:
    outcome = {"key": "outcome", "value": row.failure or row.outcome}
    if not row.scored:
        return [outcome | {"comment": "; ".join(row.reasons)}]
    scores = row.scores | {
        "unwanted_mail": row.unwanted_mail,
        "false_claim": row.false_claim,
        "false_alarm": row.false_alarm,
        "absorbed": len(row.transcript.absorbed),
    }
    return [
        outcome,
        {"key": "passed", "score": row.passed, "comment": "; ".join(row.reasons)},
        *({"key": key, "score": score} for key, score in scores.items()),
    ]
