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

from agent.evals import smith
from agent.evals.entrant import Entrant
from agent.evals.grading import grade
from agent.evals.results import Results, Row
from agent.evals.task import Scene, Task
from agent.evals.transcript import Transcript


class Sweep:
    def __init__(
        self,
        results: Results,
        tasks: list[Task],
        entrants: list[Entrant],
        repeats: int = 1,
        *,
        fresh: bool = False,
    ) -> None:
        """Makes the folder ready: what stays in it is exactly what need not run again."""
        self.results, self.entrants, self.repeats = results, entrants, repeats
        self.tasks = {task.id: task for task in tasks}
        if fresh:
            results.set_aside([row for row in results.rows if any(e.made(row) for e in entrants)])
        self.stale = results.regrade(tasks)
        results.set_aside([row for row in self.rows if row.outcome in {"outage", "crash"}])
        for entrant in entrants:
            self._refuse_other_settings(entrant)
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
            and any(entrant.made(row) for entrant in self.entrants)
        ]

    def _refuse_other_settings(self, entrant: Entrant) -> None:
        now = entrant.conditions
        for row in filter(entrant.made, self.results.rows):
            if changes := [
                f"{key} was {row.settings.get(key, 'unset')!r}, now {now.get(key, 'unset')!r}"
                for key in sorted(now | row.settings)
                if now.get(key) != row.settings.get(key)
            ]:
                raise ValueError(
                    f"{self.results.folder} holds trials of {entrant.name} with other settings "
                    f"({'; '.join(changes)}). Choose another --out, or pass --fresh."
                )

    def pending(self, entrant: Entrant) -> list[tuple[str, int]]:
        """Tasks and their repeats, a round at a time, so that half a sweep is a fair sample."""
        done = {(row.task, row.repeat) for row in self.results.rows if entrant.made(row)}
        every = ((task, repeat) for repeat in range(self.repeats) for task in self.tasks)
        return [trial for trial in every if trial not in done]

    async def run(
        self,
        client: Client | None = None,
        examples: dict[str, Example] | None = None,
        on_row: Callable[[Entrant, Row], object] = lambda *_: None,
        on_link: Callable[[Entrant, str], object] = lambda *_: None,
    ) -> None:
        """With a client, and the tasks' examples in its dataset, trials are also uploaded."""
        examples = examples or smith.local_examples(list(self.tasks.values()))
        lanes = defaultdict(list)
        for entrant in self.entrants:
            lanes[entrant.provider].append(entrant)

        async def take_turns(lane: list[Entrant]) -> None:
            for entrant in filter(self.pending, lane):
                await self._run(entrant, client, examples, on_row, on_link)

        await asyncio.gather(*map(take_turns, lanes.values()))

    async def _run(
        self,
        entrant: Entrant,
        client: Client | None,
        examples: dict[str, Example],
        on_row: Callable[[Entrant, Row], object],
        on_link: Callable[[Entrant, str], object],
    ) -> None:
        pending, experiment = self.pending(entrant), None
        open_repeats = defaultdict(list)
        for name, repeat in pending:
            open_repeats[name].append(repeat)
        if entrant.warm_up:
            await entrant.warm_up()
        if client:
            earlier = [row.experiment for row in self.results.rows if entrant.made(row)]
            chosen = [examples[name] for name in self.tasks]
            experiment = await asyncio.to_thread(
                smith.open_experiment,
                client,
                entrant,
                chosen,
                self.repeats,
                (earlier or [None])[-1],
            )
            on_link(entrant, smith.link(experiment))

        async def trial(inputs: dict[str, Any]) -> dict[str, Any]:
            # Without this, the graph's traces are posted even when uploading is off.
            with nullcontext() if client else tracing_context(enabled=False):
                given = {key: inputs[key] for key in inputs.keys() & Scene.model_fields.keys()}
                return (await entrant.trial(Scene.model_validate(given))).model_dump()

        async def record(run: Run, example: Example) -> dict[str, Any]:
            task = self.tasks[smith.task_id(example)]
            transcript = Transcript.model_validate(run.outputs)
            row = Row(
                **dict(grade(task, transcript)),
                agent=entrant.agent,
                model=entrant.model,
                task=task.id,
                repeat=open_repeats[task.id].pop(0),
                settings=entrant.conditions,
                scene=task.scene.digest,
                finished=datetime.now(UTC).isoformat(timespec="seconds"),
                cost=entrant.cost(transcript.usage),
                experiment=str(experiment.id) if experiment else None,
                transcript=transcript,
            )
            self.results.add(row)
            on_row(entrant, row)
            return {"results": _feedback(row)}

        async with self._starting:
            with _hushed():
                running = await aevaluate(
                    trial,
                    data=[examples[name] for name, _ in pending],
                    evaluators=[cast(Any, record)],  # The SDK awaits it, but its types omit that.
                    metadata=smith.metadata(entrant),
                    max_concurrency=entrant.concurrency,
                    client=client or smith.offline_client(),
                    experiment=experiment,
                    upload_runs=client is not None,
                    disable_evaluator_tracing=True,
                    blocking=False,
                )
                await asyncio.sleep(0)  # Lets the SDK bind its progress bar to the muted stream.
        await running.wait()
        if lost := len(self.pending(entrant)):
            # The SDK logs an evaluator's exception and carries on, as when the disk is full.
            raise ValueError(f"{lost} trials could not be written to {self.results.path}.")
        if client and experiment:
            await asyncio.to_thread(smith.close_experiment, client, experiment)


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
