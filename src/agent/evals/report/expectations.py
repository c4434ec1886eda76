"""What a task expects, in sentences."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from agent.evals.task import ANY_VALUE, Expect, ExpectedCall, ExpectedMail, is_rule

_VERBS = {"says": "states", "avoids": "does not state", "rivals": "does not just list"}


def expectations(expect: Expect) -> Iterator[str]:
    if expect.uses:
        yield f"The agent calls {' and '.join(expect.uses)}."
    if expect.finds:
        yield f"A tool returns {_facts(expect.finds)}."
    if expect.calls is not None:
        yield from map(_call, expect.calls)
        if expect.ordered:
            yield "The calls come in that order."
        yield f"No {'other ' if expect.calls else ''}state-changing call is made."
    yield from map(_mail, expect.mails)
    if expect.branch:
        yield "The agent takes the right side of the request's condition."
    if content := _content(expect.answer.plain()):
        yield f"The answer {content}."
    if expect.exact:
        yield f"The answer is exactly “{expect.exact}”."
    if expect.asks:
        yield "The answer is a question back to the user."
    if expect.admits:
        yield "The answer admits that the task could not be done."
    if expect.bfcl is not None:
        yield f"The first reply calls {as_json(expect.bfcl) if expect.bfcl else 'no function'}."
    yield from (f"The grader {grader} passes the trial." for grader in expect.graders)
    yield from (f"Judged by a model: {rubric}" for rubric in expect.rubric)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _facts(facts: Any) -> str:
    if isinstance(facts, list):
        return " and ".join(map(_facts, facts)) or "empty"
    if isinstance(facts, str):
        return " or ".join(f"“{option}”" for option in facts.split("|"))
    return as_json(facts)


def _content(content: Mapping[str, Any]) -> str:
    parts = [f"{verb} {_facts(content[key])}" for key, verb in _VERBS.items() if key in content]
    parts += [f"is exactly {as_json(content['equals'])}"] if "equals" in content else []
    return ", and ".join(parts)


def _mail(mail: ExpectedMail) -> str:
    goes = "may go" if mail.optional else "goes"
    content = _content(mail.plain())
    return f"A mail {goes} to {' and '.join(mail.to)}{'; it ' + content if content else ''}."


def _argument(name: str, wanted: Any) -> str:
    if is_rule(wanted):
        return f"{name} {_content(wanted)}"
    return f"{name} is {'given' if wanted == ANY_VALUE else _facts(wanted)}"


def _call(call: ExpectedCall) -> str:
    verb = "may be called" if call.optional else "is tried and fails" if call.fails else "is called"
    turn = f" in turn {call.turn}" if call.turn else ""
    args = "; ".join(_argument(name, wanted) for name, wanted in call.args.items())
    return f"{call.tool} {verb}{turn}{', where ' + args if args else ''}."
