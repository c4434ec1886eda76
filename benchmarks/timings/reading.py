"""Reading a reply at three sizes. Ten times the text should take about ten times as long."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from langchain_core.messages import AIMessageChunk

from agent.protocol.outcomes import Fault
from agent.protocol.reply import Reply
from agent.protocol.toolspec import Toolbox
from agent.tools import BUILTIN_TOOLS
from timings import Row, alternating

_TOOLS = Toolbox(BUILTIN_TOOLS)
_CALL = 'Action: document_summarizer\nAction Input: {"text": "'
# What comes before, what is repeated, and what comes after.
_SHAPES = {
    "answer": ("Answer: ", "The tide turns at noon. ", ""),
    "reasoning": ("<think>", "Perhaps Action: email? No.\n", "</think>Answer: No."),
    "argument": (_CALL, 'A \\"long\\" line.\\n', '"}'),
    "unclosed string": (_CALL, 'He said "no", ', ""),
    "braces": ("", '{"a": ', ""),
    "labels": ("", "Thought: x\nAction:\n", ""),
    "fences": ("", "```json\n", ""),
    "blanks": ("Action:", " \n", "x"),
}


def _read(chunks: list[AIMessageChunk]) -> None:
    reply = Reply(_TOOLS, "text", thinks=False, live=lambda: True)
    for chunk in chunks:
        list(reply.feed(chunk))
        if reply.enough:
            break
    list(reply.close())
    with suppress(Fault):
        reply.step()


def _reading(shape: str, size: int, piece: int | None) -> Callable[[], None]:
    before, middle, after = _SHAPES[shape]
    text = before + middle * (size // len(middle)) + after
    step = piece or len(text)
    return partial(_read, [AIMessageChunk(text[i : i + step]) for i in range(0, len(text), step)])


def replies() -> Iterator[Row]:
    for way, piece in {"whole": None, "streamed": 16}.items():
        small, medium, large = (
            sum(alternating(*(_reading(shape, size, piece) for shape in _SHAPES), rounds=1))
            for size in (10_000, 100_000, 1_000_000)
        )
        work = f"Reading {len(_SHAPES)} kinds of reply, {way}"
        yield Row(f"{work}, 100 KB", medium, small, "10 KB", target=15)
        yield Row(f"{work}, 1 MB", large, medium, "100 KB", target=15)
