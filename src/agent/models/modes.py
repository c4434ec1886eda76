"""What servers have shown of the ways in which they take tools."""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from langchain_core.messages import AIMessage, BaseMessage

from agent.protocol.outcomes import Mode
from agent.protocol.toolspec import ToolSpec

_UNSUPPORTED = re.compile(r"support|unavailable|jinja|auto-tool-choice", re.I)
_SUBJECTS = re.compile(r"tool|function|response_format|schema", re.I)
_REMEMBERED_SECONDS = 600
# No tokeniser packs more characters than this into a token, over a whole prompt.
_MOST_CHARS_A_TOKEN = 6


@dataclass
class Experience:
    """With one model on one server."""

    context: int | None = None
    """A size that worked where a larger one was refused."""
    reads_tools: bool = False
    """Or else there is no telling that it does not."""
    _refusals: dict[Mode, int] = field(default_factory=dict)
    _off_until: dict[Mode, float] = field(default_factory=dict)

    def is_off(self, mode: Mode) -> bool:
        return time.monotonic() < self._off_until.get(mode, 0)

    def switch_off(self, mode: Mode) -> None:
        self._off_until[mode] = time.monotonic() + _REMEMBERED_SECONDS

    def note_count(self, messages: Sequence[BaseMessage], tokens: int) -> None:
        """A server whose count cannot be true gives no sign of what it has read."""
        self.reads_tools |= tokens * _MOST_CHARS_A_TOKEN < _written(messages)

    def note(self, worked: Mode, refused: dict[Mode, str]) -> None:
        """One refusal may have been about anything. It takes plain words, or a second in a row."""
        self._refusals[worked] = 0
        for mode, said in refused.items():
            self._refusals[mode] = self._refusals.get(mode, 0) + 1
            if self._refusals[mode] > 1 or (_UNSUPPORTED.search(said) and _SUBJECTS.search(said)):
                self.switch_off(mode)


def prompt_tokens(reply: AIMessage) -> int:
    """As the server counted them, or else 0."""
    is_counted = reply.usage_metadata and not reply.response_metadata.get("usage_estimated")
    return reply.usage_metadata["input_tokens"] if is_counted and reply.usage_metadata else 0


def is_native_call(message: BaseMessage) -> bool:
    is_call = isinstance(message, AIMessage) and bool(message.tool_calls)
    return is_call and message.response_metadata.get("tool_calling") == "native"


def seems_blind(
    reply: AIMessage, messages: Sequence[BaseMessage], tools: Sequence[ToolSpec]
) -> bool:
    """Whether the server's count covers the messages, but is too low to cover the tools too."""
    if not reply.usage_metadata or reply.usage_metadata["output_tokens"] > _most_tokens(reply):
        return False  # The counts are made up.
    written = _written(messages)
    listed = sum(len(json.dumps(tool.function, ensure_ascii=False)) for tool in tools)
    return written <= prompt_tokens(reply) * _MOST_CHARS_A_TOKEN < written + listed


def _written(messages: Sequence[BaseMessage]) -> int:
    return sum(len(message.text) for message in messages)


def _most_tokens(reply: AIMessage) -> float:
    details = reply.usage_metadata.get("output_token_details") if reply.usage_metadata else None
    thought = details.get("reasoning", 0) if details else 0
    return len(reply.text.encode(errors="replace")) + thought + 2


def was_blind(first: AIMessage, second: AIMessage) -> bool:
    """`second` had the tools written into its prompt, which can only be longer if they are new."""
    return prompt_tokens(second) > 1.3 * prompt_tokens(first)
