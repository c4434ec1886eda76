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

ORIGINAL = "original"
"""Under this key, a message keeps what its provider must be sent back."""


def render(
    messages: Sequence[BaseMessage],
    tools: Toolbox,
    mode: Mode,
    author: str = "",
    has_text_results: bool = False,
) -> list[BaseMessage]:
    """`author` names the model. With `has_text_results`, its API takes no image in a result."""
    instructions = "\n\n".join(m.text for m in messages if m.type == "system")
    turns = [message for message in messages if message.type != "system"]
    system = _system_prompt(instructions, tools, mode)
    opening = [SystemMessage(system)] if system else []
    rendered = _as_native(turns, author, has_text_results) if mode == "native" else None
    return merged([*opening, *(rendered or _as_text(turns, mode))])


def _as_native(
    turns: Sequence[BaseMessage], author: str, has_text_results: bool
) -> Iterator[BaseMessage]:
    media: list[Any] = []
    for message in turns:
        if media and message.type != "tool":
            yield HumanMessage(media)
            media = []
        original = message.additional_kwargs.get(ORIGINAL)
        if original and original["author"] == author:
            update = {
                "content": original["content"] or message.content,
                "additional_kwargs": message.additional_kwargs | original["additional_kwargs"],
                "response_metadata": original["response_metadata"],
            }
            yield message.model_copy(update=update)
        elif message.type == "tool" and has_text_results and (found := _media(message)):
            media += [{"type": "text", "text": say.MEDIA.format(tool=message.name)}, *found]
            yield message.model_copy(update={"content": message.text or say.SEE_MEDIA})
        elif message.content or message.type != "ai" or getattr(message, "tool_calls", None):
            yield message  # Providers refuse an empty turn, and would at every later step.
    if media:
        yield HumanMessage(media)


def _media(message: BaseMessage) -> list[Any]:
    blocks = message.content if isinstance(message.content, list) else []
    return [block for block in blocks if isinstance(block, dict) and block.get("type") != "text"]


def merged(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """Joins neighbours from the user: some servers and chat templates insist on alternation."""
    result: list[BaseMessage] = []
    for message in messages:
        last = result[-1] if result else None
        if last and last.type == message.type == "human":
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
    placed = any(mark in instructions for mark in _TOOL_LIST_MARKS)
    listed = tools.specs.values() if placed or mode != "native" else ()
    manual = "\n".join(spec.manual for spec in listed)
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
                    if media := _media(result):
                        yield HumanMessage(media)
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
