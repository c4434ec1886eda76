"""Runs the trials that a folder of results still lacks, through `langsmith.aevaluate`."""

import asyncio
import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from typing import Any, cast

from langsmith import Client, aevaluate, tracing_context
from langsmith.schemas import Example, Run

from agent.evals import langsmith_sync
from agent.evals.candidate import Candidate
from agent.evals.grading import grade
from agent.evals.judging import judge_saved, judged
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
        judge: str | None = None,
    ) -> None:
        """Makes the folder ready: what stays in it is exactly what need not run again."""
        self.results, self.candidates, self.repeats = results, candidates, repeats
        self.judge = judge
        self.tasks = {task.id: task for task in tasks}
        ours = [(one, row) for one in candidates for row in results.rows if one.made(row)]
        for candidate, row in [] if fresh else ours:
            self._refuse_other_settings(candidate, row)
        earlier = [row for one, row in ours if fresh or row.code != one.code]
        results.set_aside(earlier)
        self.earlier = len(earlier)
        """The rows set aside for a fresh start, or because they measured other code."""
        self.stale = results.regrade(tasks)
        results.set_aside([row for row in self.rows if row.outcome in {"outage", "crash"}])
        results.controls = [
            row
            for row in results.controls
            if all(not fresh and _is_current(one, row) for one in candidates if one.made(row))
        ]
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

    def _refuse_other_settings(self, candidate: Candidate, row: Row) -> None:
        now = candidate.conditions
        if changes := [
            f"{key} was {row.settings.get(key, 'unset')!r:.80}, now {now.get(key, 'unset')!r:.80}"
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
        await judge_saved(self.results, self.judge)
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
            row = candidate.row(
                task,
                transcript,
                grade(task, transcript),
                repeat=open_repeats[task.id].pop(0),
                cost=candidate.cost(transcript.usage),
                experiment=str(experiment.id) if experiment else None,
            )
            row = await judged(row, task, self.judge)
            self.results.add(row)
            on_row(candidate, row)
            return {"results": langsmith_sync.feedback(row)}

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


def _is_current(candidate: Candidate, row: Row) -> bool:
    return row.scored and (row.code, row.settings) == (candidate.code, candidate.conditions)


@contextmanager
def _hushed() -> Iterator[None]:
    """The SDK prints a banner, a beta warning and a bar, with no switch for any of them."""
    sink = io.StringIO()
    with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings(action="ignore"):
        yield
