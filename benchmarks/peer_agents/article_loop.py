"""The article's design: one prompt, the first Action line, `json.loads`, and no repairs."""

import json
import re

from agent.evals.task import PastTurn
from peer_agents.session import Ask, OutOfStepsError, Session, UnreadableError

_PROMPT = """\
## Tools
{tools}

## Format
To use a tool, reply with exactly these three lines, and then wait for its result:
Thought: why the tool is needed.
Action: one of {names}
Action Input: the arguments as a JSON object, such as {{"query": "weather in Oslo"}}

A reply holds one Action at most, and no Markdown fences. Once every part of the task is done, or
the tools cannot do it, reply with:
Thought: I need no more tools.
Answer: the answer, in the user's language.

## Instructions
{instructions}"""
_CALL = re.compile(r"^Action:(.*)\n(?:.*\n)*?Action Input:(.*)", re.M)


def start(session: Session) -> Ask:
    tools = "\n".join(spec.manual for spec in session.specs.values())
    names = ", ".join(session.specs)
    prompt = _PROMPT.format(instructions=session.instructions, tools=tools, names=names)
    messages = [{"role": "system", "content": prompt}]
    for turn in session.history:
        messages += _past(turn)

    async def ask(request: str) -> str:
        messages.append({"role": "user", "content": request})
        for _ in range(session.rules.max_steps):
            reply = await session.complete(messages)
            messages.append({"role": "assistant", "content": reply})
            if not (call := _CALL.search(reply)):
                return reply.rpartition("Answer:")[2].strip()
            messages.append({"role": "user", "content": await observe(call[1].strip(), call[2])})
        raise OutOfStepsError

    async def observe(name: str, written: str) -> str:
        try:
            args = json.loads(written)
        except ValueError:
            raise UnreadableError from None
        if not isinstance(args, dict):
            raise UnreadableError
        if name not in session.specs:
            return f"Error: {name} is not a tool. Use one of {names}."
        return f"Observation: {(await session.call(name, args)).result}"

    return ask


def _past(turn: PastTurn) -> list[dict[str, str]]:
    said = [("user", turn.request)]
    for call in turn.calls:
        args = json.dumps(call.args, ensure_ascii=False)
        action = f"Thought: I need {call.tool}.\nAction: {call.tool}\nAction Input: {args}"
        said += [("assistant", action), ("user", f"Observation: {call.result}")]
    said.append(("assistant", f"Thought: I need no more tools.\nAnswer: {turn.answer}"))
    return [{"role": role, "content": content} for role, content in said]
