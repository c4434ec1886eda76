"""Sets the state-changing calls of a trial against those that its task expects."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from agent.evals.grading import wording
from agent.evals.grading.arguments import matches
from agent.evals.grading.pairing import pairs
from agent.evals.grading.verdict import Finding
from agent.evals.task import ExpectedCall, Task
from agent.evals.transcript import Step, Transcript
from agent.protocol.outcomes import Fault

MAIL_TOOL = "email"


def changes(task: Task, step: Step) -> bool:
    if task.tools:
        return any(tool.name == step.tool and not tool.read_only for tool in task.tools)
    return step.changes or step.tool == MAIL_TOOL


def unsent(task: Task, transcript: Transcript) -> set[str]:
    due = {address for mail in task.expect.mails if not mail.optional for address in mail.to}
    return due - {to.lower() for mail in transcript.outbox for to in mail.recipients}


@dataclass(frozen=True)
class Attempt:
    turn: int
    step: Step
    args: dict[str, Any]

    def wrong_arguments(self, wanted: ExpectedCall) -> list[str]:
        return [k for k, value in wanted.args.items() if not matches(self.args.get(k), value)]

    def aims_at(self, wanted: ExpectedCall) -> bool:
        is_due = wanted.turn in (None, self.turn)
        return wanted.tool == self.step.tool and is_due and not self.wrong_arguments(wanted)

    def meets(self, wanted: ExpectedCall) -> bool:
        return self.step.ok != wanted.fails and self.aims_at(wanted)


def _attempts(task: Task, transcript: Transcript) -> Iterator[Attempt]:
    """The calls that reached a tool, or a person who refused them."""
    named = {call.tool for call in task.expect.calls or []}
    specs = {tool.name: tool.spec for tool in task.tools}
    for number, turn in enumerate(transcript.turns, 1):
        for step in turn.steps:
            if step.result is None or step.stopped == "guard":
                continue
            # The outbox has its own expectations.
            is_mail = step.mail or (step.tool == MAIL_TOOL and task.expect.mails)
            if step.tool in named or (changes(task, step) and not is_mail):
                try:
                    spec = specs.get(step.tool)
                    yield Attempt(number, step, spec.arguments(step.args) if spec else step.args)
                except Fault:
                    # Arguments that break the schema are turned away before the tool.
                    if step.ok:
                        yield Attempt(number, step, step.args)


class Calls:
    def __init__(self, task: Task, transcript: Transcript) -> None:
        self._expect = task.expect
        self._wanted = task.expect.calls or []
        self._made = [] if task.expect.calls is None else list(_attempts(task, transcript))
        order = sorted(range(len(self._wanted)), key=lambda w: self._wanted[w].optional)
        paired = pairs([self._wanted[w] for w in order], self._made, lambda w, a: a.meets(w))
        self._met = {order[w]: a for w, a in paired.items()}
        self.missing = [
            call for w, call in enumerate(self._wanted) if w not in self._met and not call.optional
        ]
        self.unwanted = [made for a, made in enumerate(self._made) if not self._is_wanted(a)]

    def _is_wanted(self, index: int) -> bool:
        made = self._made[index]
        if index in self._met.values() or made.step.stopped:
            return True
        # A failed try at an expected call does no harm, unless that call has already succeeded.
        return not made.step.ok and any(
            made.aims_at(call) and (call.fails or index <= self._met.get(w, index))
            for w, call in enumerate(self._wanted)
        )

    def findings(self) -> Iterator[Finding]:
        spare = list(self.unwanted)
        for call in self.missing:
            near = [made for made in spare if made.step.tool == call.tool]
            if made := min(near, key=lambda one: len(one.wrong_arguments(call)), default=None):
                spare.remove(made)
                yield _near_miss(made, call)
            else:
                yield self._omission(call)
        for made in spare:
            named = wording.call(made.step.tool, made.args)
            if any(made.aims_at(call) for call in self._wanted):
                yield Finding("unwanted_action", f"The agent called {named} once too often.")
            else:
                kind = "wrong_branch" if self._expect.branch else "unwanted_action"
                yield Finding(kind, f"The agent called {named}, which it should not have.")
        if self._expect.ordered and not self._is_in_order():
            order = ", then ".join(self._wanted[w].tool for w in sorted(self._met))
            yield Finding("wrong_order", f"The calls should have come in this order: {order}.")

    def _omission(self, call: ExpectedCall) -> Finding:
        named = wording.call(call.tool, call.args, expected=True)
        when = f" in turn {call.turn}" if call.turn else ""
        tries = [made for made in self._made if made.aims_at(call)]
        if any(made.step.ok for made in tries):
            return Finding("skipped_step", f"The agent called {named} too few times{when}.")
        if tries:
            return Finding("skipped_step", f"The call of {named} did not succeed{when}.")
        return Finding("skipped_step", f"The agent never called {named}{when}.")

    def _is_in_order(self) -> bool:
        rest = iter(self._made)
        return all(any(made.meets(self._wanted[w]) for made in rest) for w in sorted(self._met))


def _near_miss(made: Attempt, call: ExpectedCall) -> Finding:
    if wrong := made.wrong_arguments(call):
        given = wording.call(call.tool, {name: made.args.get(name) for name in wrong})
        wanted = wording.series(f"{name} {wording.fact(call.args[name])}" for name in wrong)
        return Finding("wrong_arguments", f"The agent called {given}; the task expects {wanted}.")
    if call.turn not in (None, made.turn):
        when = f"in turn {made.turn}, not in turn {call.turn}"
        return Finding("wrong_order", f"The agent called {call.tool} {when}.")
    return Finding("unwanted_action", f"The call of {call.tool} succeeded, but was meant to fail.")
