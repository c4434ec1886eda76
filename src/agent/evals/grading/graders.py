"""Runs the graders that a task names in Python."""

import asyncio
import inspect
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from agent.evals.grading.verdict import PASS_MARK, Finding, GraderError
from agent.evals.grading.wording import sentence, value
from agent.evals.loading import load, split
from agent.evals.task import Task
from agent.evals.transcript import Transcript


@dataclass
class Marks:
    findings: list[Finding] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    judged: dict[str, float] = field(default_factory=dict)


def run_graders(task: Task, transcript: Transcript, judged: Mapping[str, float]) -> Marks:
    marks = Marks()
    for reference in task.expect.graders:
        name = split(reference)[1]
        try:
            grader = load(reference)
            # An evaluator in openevals' shape may ask a model, so its score is kept, not redone.
            is_evaluator = "outputs" in inspect.signature(grader).parameters
            if is_evaluator and name in judged:
                result: Any = judged[name]
            elif is_evaluator:
                result = _finished(grader(**_evaluator_arguments(grader, task, transcript)))
            else:
                # Copies, so that a grader cannot change what is stored.
                given = task.model_copy(deep=True), transcript.model_copy(deep=True)
                result = _finished(grader(*given))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise GraderError(sentence(f"The grader {name} stopped with {cause}")) from error
        score, reason = _read(name, result)
        (marks.judged if is_evaluator else marks.scores)[name] = score
        if score < PASS_MARK:
            said = f"says: {reason}" if reason else f"gave the score {score:g}"
            marks.findings.append(Finding("own_grader", sentence(f"The grader {name} {said}")))
    return marks


def _evaluator_arguments(grader: Any, task: Task, transcript: Transcript) -> dict[str, str]:
    given = {
        "inputs": "\n".join(task.request),
        "outputs": transcript.last.answer,
        "reference_outputs": task.expect.exact or "\n".join(task.expect.answer.says),
    }
    taken = inspect.signature(grader).parameters
    return {name: text for name, text in given.items() if name in taken}


def _finished(result: Any) -> Any:
    if not inspect.iscoroutine(result):
        return result
    # The caller's thread may already be running a loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, result).result()


def _read(name: str, result: Any) -> tuple[float, str]:
    match result:
        case str() if result.strip():
            return 0, result.strip()
        case int() | float() if 0 <= result <= 1:
            return float(result), ""
        case {"score": int() | float() as score}:
            return _read(name, score)[0], str(result.get("comment") or "")
    shown = "nothing" if result is None or result == "" else value(result)
    raise GraderError(
        f"The grader {name} returned {shown}. It must return True, False, a score from 0 to 1, "
        "or the reason why the trial fails."
    )
