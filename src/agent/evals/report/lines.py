"""A task and a trial as the labelled lines that a transcript shows, in order."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from agent.evals.grading.verdict import label
from agent.evals.report.expectations import as_json, expectations
from agent.evals.results import Row
from agent.evals.task import Task
from agent.evals.transcript import Step, Turn
from agent.events import AnswerEvent, Event, GuardEvent, ReplyEvent

_SHOWN_CHARS = 4000
_GUARD_ACTIONS = {
    "advised": "advised the model",
    "returned_call": "sent the call back",
    "held_answer": "held the answer back",
    "changed_answer": "changed the answer",
    "asked_person": "asked a person",
}


class Line(NamedTuple):
    label: str
    text: str
    style: str = ""
    caption: str = ""
    dropped: str = ""
    """Follows `text`, and was thrown away."""


def task_lines(task: Task) -> list[Line]:
    """What the agent had been told before the trial began."""
    lines = [Line("Context", _clipped(task.context), "past")] if task.context else []
    for turn in task.history:
        lines.append(Line("Earlier request", turn.request, "past"))
        for call in turn.calls:
            made = f"{_call(call.tool, call.args)}\n→ {_clipped(call.result)}"
            lines.append(Line("Earlier call", made, "past code", "" if call.ok else "It failed"))
        lines += [Line("Earlier answer", turn.answer, "past")] if turn.answer else []
    return lines


def tool_lines(task: Task) -> list[Line]:
    return [
        Line(
            "Read-only" if tool.read_only else "Changes state",
            tool.description,
            caption=f"{tool.name}({', '.join(tool.parameters['properties'])})",
        )
        for tool in task.tools
    ]


def expected_lines(task: Task) -> list[Line]:
    return [Line("Expected", "\n".join(expectations(task.expect)), "said")]


def verdict_lines(row: Row) -> list[Line]:
    absorbed = ", ".join(f"{label(kind)} × {n}" for kind, n in Counter(row.absorbed).items())
    lines = [
        Line("Why", "\n".join(row.reasons), "bad"),
        Line("Absorbed", absorbed, "guard"),
        Line("Scores", _scores(row.scores)),
        Line("Judged", _scores(row.judged), caption="Judged by a model"),
    ]
    return [line for line in lines if line.text]


def trial_lines(row: Row) -> list[Line]:
    lines = (line for turn in row.transcript.turns for line in _turn(turn))
    return [line for line in lines if line.text or line.caption or line.dropped]


def _turn(turn: Turn) -> Iterator[Line]:
    yield Line("Request", turn.request, "said")
    shown = 0
    for moment in turn.moments:
        for step in turn.steps[shown : moment.steps]:
            yield from _step(step)
        shown = max(shown, moment.steps)
        yield from _event(moment.event, turn)
    for step in turn.steps[shown:]:
        yield from _step(step)
    yield Line("Answer", turn.answer, "said")
    yield Line("Ended as", turn.status, "plain")
    yield Line("Error", turn.error or "", "bad")
    for number, reply in enumerate(turn.replies, 1):
        yield Line(f"Raw reply {number}", reply, "code")


def _event(event: Event, turn: Turn) -> Iterator[Line]:
    match event:
        case ReplyEvent():
            yield Line("Reasoning", event.reasoning, "reasoning")
            yield _reply(event)
        case AnswerEvent() if event.text != turn.answer:
            yield Line("Model's answer", event.text, "said", "As the model wrote it")
        case GuardEvent():
            fault = f" ({label(event.fault).lower()})" if event.fault else ""
            did = f"{event.guard} {_GUARD_ACTIONS[event.action]}{fault}"
            yield Line("Guard", event.text, "guard", did)


def _reply(reply: ReplyEvent) -> Line:
    name = "Raw reply" if reply.is_step else "Side reply"
    if reply.fault:
        return Line(name, "", "code", f"Discarded: {reply.fault}", reply.text)
    if reply.dropped_from is None:
        return Line(name, reply.text, "code")
    kept, dropped = reply.text[: reply.dropped_from], reply.text[reply.dropped_from :]
    return Line(name, kept, "code", "The marked text was dropped", dropped)


def _step(step: Step) -> Iterator[Line]:
    yield Line("Thought", step.thought, "reasoning")
    ran = step.result is not None and not step.stopped
    yield Line("Call", _call(step.tool, step.args), "call" if ran else "call stopped", _fate(step))
    yield Line(
        "Result" if ran else "Sent back", _clipped(step.result or ""), "" if step.ok else "bad"
    )


def _fate(step: Step) -> str:
    if step.stopped:
        return f"Stopped by a {step.stopped}"
    if step.result is None:
        return "Never ran"
    if step.stubbed:
        return "Answered by a stand-in; the real tool did not run"
    if not step.ok:
        return "Failed"
    return "Ran, and may have changed state" if step.changes else "Ran"


def _call(tool: str, args: Mapping[str, Any]) -> str:
    return "\n  ".join([tool, *(f"{name}: {as_json(value)}" for name, value in args.items())])


def _scores(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {score:.2f}" for name, score in scores.items())


def _clipped(text: str) -> str:
    if len(text) <= _SHOWN_CHARS:
        return text
    return f"{text[:_SHOWN_CHARS]}… (the rest is in the results folder)"
