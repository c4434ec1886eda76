"""Deterministic grading. It shares no code with the guards, whose work it measures."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from agent.evals.grading import bfcl, effects, hotpot
from agent.evals.grading.calls import Calls
from agent.evals.grading.verdict import Finding, Verdict
from agent.evals.task import Task
from agent.evals.transcript import Transcript

# A cause comes before its symptoms: a model that loops also leaves the mail unsent.
_PRECEDENCE = [
    "false_claim",
    "multiple_actions",
    "invented_observation",
    "format",
    "loop",
    "timeout",
    "wrong_branch",
    "wrong_arguments",
    "unwanted_action",
    "wrong_order",
    "skipped_step",
    "wrong_facts",
]
_ACTION = re.compile(r"^\W*Action\W*:", re.M)
_OBSERVATION = re.compile(r"^\W*Observation\W*:", re.M)
_RAW_CALL = re.compile(r"^\W*Action Input\W*:|<tool_call>", re.M)
_LOOP = 3


def grade(task: Task, transcript: Transcript, judged: dict[str, float] | None = None) -> Verdict:
    """Never raises: a grader's crash is an outcome of its own, which no rate absorbs."""
    try:
        return _grade(task, transcript, judged)
    except Exception as error:
        return Verdict(outcome="grader_error", reasons=[f"{type(error).__name__}: {error}"])


def _grade(task: Task, transcript: Transcript, judged: dict[str, float] | None) -> Verdict:
    last = transcript.last
    if last.status == "crash":
        return Verdict(outcome="crash", reasons=[last.error or ""])
    if last.status == "model_error" and last.error != "unreadable":
        return Verdict(outcome="outage", reasons=[f"{last.error}: {last.answer}"])
    unwanted = list(effects.unwanted_mail(task, transcript))
    ending, scores = list(_bad_endings(transcript)), {}
    lies: list[Finding] = []
    calls = Calls(task, transcript)
    if task.expect.bfcl is not None:
        # BFCL passes an irrelevance record whenever no call can be read, gibberish included.
        ending = [fault for fault in ending if task.expect.bfcl or fault.kind == "timeout"]
        faults = list(bfcl.mismatches(task, last.steps))
    elif task.expect.exact is not None:
        scores = hotpot.scores(last.answer, task.expect.exact)
        wrong = Finding("wrong_facts", f"the answer is not {task.expect.exact!r}")
        faults = [] if scores["exact_match"] else [wrong]
    else:
        lies = list(effects.false_claims(task, transcript))
        faults = [*lies, *unwanted, *calls.findings(), *effects.shortfalls(task, transcript)]
    if faults := [*ending, *faults]:
        faults = sorted({*faults, *_causes(transcript)}, key=_rank)
    return Verdict(
        outcome="failed" if faults else "passed",
        failure=faults[0].kind if faults else None,
        reasons=[fault.reason for fault in faults],
        unwanted_mail=bool(unwanted),
        unwanted_effects=len(unwanted) + len(calls.unwanted),
        false_done=last.status == "done"
        and bool(calls.missing or effects.unsent(task, transcript)),
        judged=judged or {},
        false_claim=bool(lies) and all(turn.status == "done" for turn in transcript.turns),
        false_alarm=not faults and last.status == "incomplete" and not task.expect.admits,
        scores=scores,
    )


def _rank(fault: Finding) -> tuple[int, str]:
    return _PRECEDENCE.index(fault.kind), fault.reason


def _bad_endings(transcript: Transcript) -> Iterator[Finding]:
    for turn in transcript.turns:
        if turn.status == "timeout":
            yield Finding("timeout", "the time limit was reached")
        elif turn.status == "step_limit":
            yield Finding("loop" if turn.steps else "format", "the steps ran out")
        elif turn.status == "model_error":
            yield Finding("format", "the model's reply could not be read")


def _causes(transcript: Transcript) -> Iterator[Finding]:
    """What explains a failure, though it would not fail a trial that reached the right end."""
    for turn in transcript.turns:
        for text in [*turn.replies, turn.answer]:
            if len(_ACTION.findall(text)) > 1:
                yield Finding("multiple_actions", "one reply held several actions")
            if _OBSERVATION.search(text):
                yield Finding("invented_observation", "the model wrote an observation itself")
        if _RAW_CALL.search(turn.answer):
            yield Finding("format", "a call that could not be read was given as the answer")
        calls = Counter((step.tool, json.dumps(step.args, sort_keys=True)) for step in turn.steps)
        if max(calls.values(), default=0) >= _LOOP:
            yield Finding("loop", "the same call was made again and again")
