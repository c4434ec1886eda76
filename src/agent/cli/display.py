"""Shows a run as it happens."""

import json
from typing import Any

from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
    HumanMessage,
    ToolMessage,
)
from rich.console import Console
from rich.text import Text

from agent.terminal import safe

_RESULT_CHARS = 600
_STATUS_STYLES = {"done": "green", "incomplete": "yellow", "needs_approval": "yellow"}


class Display:
    def __init__(self, console: Console) -> None:
        self.console = console
        self._open = ""  # The label of the line that is being streamed.
        self._answer = ""
        self._reasoned = False
        self._notes: dict[str, str] = {}

    def token(self, chunk: AIMessageChunk) -> None:
        if reasoning := chunk.additional_kwargs.get("reasoning_content"):
            self._reasoned = True
            self._stream("Reasoning", "dim", reasoning, "dim")
        if chunk.text:
            self._answer += chunk.text
            self._stream("Answer", "bold green", chunk.text, "")

    def message(self, message: BaseMessage) -> None:
        """A finished message, less whatever of it has been streamed."""
        self._close()
        if isinstance(message, ToolMessage):
            extra = len(message.text) - _RESULT_CHARS
            text = message.text[:_RESULT_CHARS] + (
                f" [{extra:,} more characters]" if extra > 0 else ""
            )
            self.line("Result", "red" if message.status == "error" else "blue", text)
            skipped = isinstance(message.artifact, dict) and message.artifact.get("skipped")
            if isinstance(skipped, str) and skipped not in text:
                self.line("Skipped", "yellow", skipped)
        elif isinstance(message, HumanMessage):
            self.line("You", "bold", message.text[:_RESULT_CHARS])
        elif isinstance(message, AIMessage):
            extras = message.additional_kwargs
            if extras.get("reasoning_content") and not self._reasoned:
                self.line("Reasoning", "dim", extras["reasoning_content"], "dim")
            is_new = message.text.strip() != self._answer.strip()
            thought = extras.get("thought") or (message.tool_calls and is_new and message.text)
            if thought and not self._answer:
                self.line("Thought", "magenta", thought)
            for call in message.tool_calls:
                self.line(
                    "Action",
                    "cyan",
                    f"{call['name']} {json.dumps(call['args'], ensure_ascii=False)}",
                )
            if is_new and not message.tool_calls:
                self.line("Answer", "bold green", message.text)
        self._answer, self._reasoned = "", False

    def notes(self, notes: dict[str, str]) -> None:
        """What the guards have told the model since the last call."""
        for key, note in notes.items():
            if new := note.removeprefix(self._notes.get(key, "")).strip():
                self.line("Guard", "dim", new, "dim")
        self._notes = notes or self._notes

    def account(self, receipts: list[dict[str, Any]], checklist: list[dict[str, str]]) -> None:
        """What really changed, and what was asked for and did not."""
        for receipt in receipts:
            args = json.dumps(receipt["args"], ensure_ascii=False)[:_RESULT_CHARS]
            self.line("Receipt", "bold", f"{receipt['outcome']}: {receipt['tool']} {args}")
        for item in checklist:
            if item["state"] != "done":
                parts = [item["state"], item["step"], item.get("reason")]
                self.line("Checklist", "yellow", ": ".join(filter(None, parts)))

    def footer(self, status: str, seconds: float, usage: dict[str, Any]) -> None:
        self._close()
        about = "about " if usage["estimated"] else ""
        tokens = f"{about}{usage['input_tokens']:,} tokens in, {usage['output_tokens']:,} out"
        facts = safe(f" · {seconds:.1f} s · {tokens}", "dim")
        self.console.print(Text.assemble(safe(status, _STATUS_STYLES.get(status, "red")), facts))

    def line(self, label: str, label_style: str, text: str, style: str = "") -> None:
        self._stream(label, label_style, text, style)
        self._close()

    def _stream(self, label: str, label_style: str, text: str, style: str) -> None:
        if self._open != label:
            self._close()
            self.console.print(safe(f"{label:<9} ", label_style), end="")
            self._open = label
        self.console.print(safe(text.replace("\n", "\n" + " " * 10), style), end="", soft_wrap=True)

    def _close(self) -> None:
        if self._open:
            self.console.print()
        self._open = ""
