"""Has a model judge the rows whose tasks have a rubric, and each of them only once."""

from collections.abc import Iterable

from langsmith import tracing_context

from agent.evals.grading import grade, rubric
from agent.evals.grading.verdict import GraderError, Verdict
from agent.evals.results import Results, Row
from agent.evals.task import Task
from agent.models.catalog import resolve


def check_judge(tasks: Iterable[Task], judge: str | None) -> None:
    if judge and (lack := resolve(judge).missing):
        raise ValueError(f"The judge {judge} is not set up: {lack}.")
    if not judge and (task := next((task for task in tasks if task.expect.rubric), None)):
        raise ValueError(f"The task {task.id} has a rubric. Name a model for it with --judge.")


async def judged(row: Row, task: Task, judge: str | None) -> Row:
    is_done = row.judge == judge and all(
        statement in row.judged for statement in task.expect.rubric
    )
    if not (judge and task.expect.rubric) or is_done or row.outcome in {"outage", "crash"}:
        return row
    try:
        with tracing_context(enabled=False):
            verdict = grade(task, row.transcript, await rubric.judge(task, row.transcript, judge))
    except GraderError as error:
        verdict = Verdict(outcome="grader_error", reasons=[str(error)])
    return row.model_copy(update=dict(verdict) | {"judge": judge})


async def judge_saved(results: Results, judge: str | None) -> None:
    """Catches up after a judge's outage, a new rubric or a new judge. No trial runs again."""
    if not judge:
        return
    try:
        for index, row in enumerate(results.rows):
            if task := results.tasks.get(row.task):
                results.rows[index] = await judged(row, task, judge)
    finally:
        results.save()
