"""Turns standard messages into the prompt for a mode.

A turn's rendering never depends on later turns, so each request extends the one before it and
prefix caches hit.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
)

from agent.prompts import protocol as say
from agent.protocol.outcomes import Mode
from agent.protocol.toolspec import Toolbox

_TOOL_LIST_MARKS = ("{tools}", "{tools_desc}")


def render(messages: Sequence[BaseMessage], tools: Toolbox, mode: Mode) -> list[BaseMessage]:
    instructions = "\n\n".join(m.text for m in messages if isinstance(m, SystemMessage))
    turns = [message for message in messages if not isinstance(message, SystemMessage)]
    system = _system_prompt(instructions, tools, mode)
    opening = [SystemMessage(system)] if system else []
    return merged([*opening, *(turns if mode == "native" else _as_text(turns, mode))])


def merged(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """Joins neighbours from the user: some servers and chat templates insist on alternation."""
    result: list[BaseMessage] = []
    for message in messages:
        last = result[-1] if result else None
        if isinstance(last, HumanMessage) and isinstance(message, HumanMessage):
            result[-1] = HumanMessage(_joined(last.content, message.content))
        else:
            result.append(message)
    return result


def _joined(first: str | list[Any], second: str | list[Any]) -> str | list[Any]:
    if isinstance(first, str) and isinstance(second, str):
        return f"{first}\n\n{second}"
    return [
        block
        for content in (first, second)
        for block in ([{"type": "text", "text": content}] if isinstance(content, str) else content)
    ]


def _system_prompt(instructions: str, tools: Toolbox, mode: Mode) -> str:
    # Plain replacement, because a prompt may hold braces of its own.
    manual = "\n".join(spec.manual for spec in tools.specs.values())
    placed = any(mark in instructions for mark in _TOOL_LIST_MARKS)
    instructions = instructions.replace("{tool_names}", ", ".join(tools.specs))
    for mark in _TOOL_LIST_MARKS:
        instructions = instructions.replace(mark, manual)
    if mode == "native" or (mode == "json" and not tools.specs and not instructions):
        return instructions
    reply_format = say.JSON_FORMAT if mode == "json" else say.TEXT_FORMAT
    parts = (instructions, "" if placed else say.tool_list(manual), reply_format)
    return "\n\n".join(filter(None, parts))


def _as_text(turns: Sequence[BaseMessage], mode: Mode) -> Iterator[BaseMessage]:
    for position, message in enumerate(turns):
        if isinstance(message, AIMessage):
            thought = message.additional_kwargs.get("thought", "")
            if not message.tool_calls:
                yield _step(mode, thought, {"answer": message.text})
            for call in message.tool_calls:
                step = {"action": call["name"], "action_input": call["args"]}
                yield _step(mode, thought or message.text, step)
                if result := _result(turns, position, call["id"]):
                    yield HumanMessage(say.OBSERVATION.format(result=result.text))
        elif not isinstance(message, ToolMessage):
            yield message


def _result(turns: Sequence[BaseMessage], position: int, call_id: str | None) -> ToolMessage | None:
    # Looked for beside the call, because some servers reuse one id for every call.
    for index in range(position + 1, len(turns)):
        message = turns[index]
        if not isinstance(message, ToolMessage):
            break
        if message.tool_call_id == call_id:
            return message
    return None


def _step(mode: Mode, thought: str, step: dict[str, Any]) -> AIMessage:
    if mode == "json":
        fields = {"thought": thought, **step} if thought else step
        return AIMessage(json.dumps(fields, ensure_ascii=False))
    lines = [f"Thought: {thought}"] if thought else []
    if "answer" in step:
        lines.append(f"Answer: {step['answer']}")
    else:
        arguments = json.dumps(step["action_input"], ensure_ascii=False)
        lines += [f"Action: {step['action']}", f"Action Input: {arguments}"]
    return AIMessage("\n".join(lines))
