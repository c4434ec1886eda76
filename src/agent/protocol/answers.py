"""Finds where an answer ends, and how much of an unfinished one is safe to show."""

import re

from agent.prompts import protocol as say
from agent.protocol import labels
from agent.protocol.outcomes import Answer, CutOff, Ending, Fault
from agent.protocol.toolspec import Toolbox

_END_TOKEN = re.compile(
    r"(?<![`\"'])(?:<[|｜](?:im_end|eot_id|eom_id|end|return|endoftext|end▁of▁sentence)[|｜]>"
    r"|<end_of_turn>|</(?:final_)?answer>|</s>\s*\Z)"
)


def read_answer(reply: str, at: int, tools: Toolbox, ending: Ending, verbatim: bool) -> Answer:
    """The answer that begins at `at`. A `verbatim` one is never cut at a label."""
    text = reply[at:]
    end = _END_TOKEN.search(text)
    text = text[: end.start() if end else None]
    cut = None if verbatim else _next_step(text, tools, ending)
    text = text[:cut].strip()
    if ending == "length" and cut is None and not end:
        raise CutOff
    if text.count("```") % 2 and reply.count("```", 0, at) % 2:
        text = text.rpartition("```")[0].strip()
    if reply[:at].count("**") % 2 and text.count("**") % 2:
        text = text.replace("**", "", 1).strip()
    if ending == "open" and cut is None:
        text = _safe_to_show(text)
    if not re.search(r"[^\s`*]", text) or re.fullmatch(r"[\[<]your [^\n]*[\]>]", text, re.I):
        raise Fault(say.NO_STEP)
    return Answer(text)


def _next_step(answer: str, tools: Toolbox, ending: Ending) -> int | None:
    """Where the model runs on into another step. One that a colon or a fence introduces is
    part of the answer."""
    fences, seen = 0, 0
    for label in labels.AT_LINE_START.finditer(answer, 1):
        fences, seen = fences + answer.count("```", seen, label.start()), label.start()
        line, _, below = answer[label.end() : label.end() + 200].partition("\n")
        acts = label.lastgroup == "action" and tools.find(line.strip()) is not None
        undecided = ending == "open" and label.lastgroup == "action" and len(below) < 20
        if label.lastgroup == "thought" or undecided or (acts and labels.INPUT.match(below)):
            if not fences % 2 and not answer[:seen].rstrip().endswith((":", "：")):
                return seen
            return None
    return None


def _safe_to_show(answer: str) -> str:
    """Holds back an end that may yet turn into a label, a token or a closing fence."""
    shown, newline, last_line = answer.rpartition("\n")
    if newline and len(last_line) < 24:
        return shown.rstrip()
    tail = re.search(r"(?:<[^\s>]*|[`*]+)\Z", answer[-40:])
    return answer[: -len(tail[0])].rstrip() if tail else answer
