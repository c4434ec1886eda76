"""Runs each control once a task in the place of each candidate."""

from collections.abc import Callable

from langsmith import tracing_context

from agent.evals.candidate import Candidate, StandIn
from agent.evals.controls import CONTROLS, controlled
from agent.evals.grading import grade
from agent.evals.interception import unintercepted
from agent.evals.results import Results
from agent.evals.task import Task
from agent.evals.transcript import Transcript


def _applies(stand_in: StandIn, task: Task) -> bool:
    # A control reaches nothing outside: no search engine, and no judge.
    if task.web or task.expect.rubric:
        return False
    return stand_in.has_its_tools or bool(
        task.tools or task.python_tools or task.documents or task.files
    )


async def run_controls(
    results: Results,
    tasks: list[Task],
    candidates: list[Candidate],
    on_task: Callable[[], object] = lambda: None,
) -> None:
    done = {(c.name, r.task, r.control) for c in candidates for r in results.controls if c.made(r)}
    with tracing_context(enabled=False), unintercepted():
        for task in tasks:
            played: dict[tuple[str, str], Transcript] = {}
            for candidate in candidates:
                if not (stand_in := candidate.stand_in) or not _applies(stand_in, task):
                    continue
                for name in (n for n in CONTROLS if (candidate.name, task.id, n) not in done):
                    if (key := (stand_in.harness, name)) not in played:
                        control = Candidate(name, controlled(name, stand_in.play))
                        played[key] = await control.trial(task.scene)
                    verdict = grade(task, played[key])
                    results.add(candidate.row(task, played[key], verdict, repeat=0, control=name))
            on_task()
