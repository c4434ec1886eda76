"""Reads a reply in any mode. Four principles decide every case:

1. Reasoning is set aside first, and never searched for a step.
2. The first step decides: after an action all is dropped, and after an answer all is prose.
3. Form is forgiven and content is not: no name is guessed and no value is completed.
4. What is quoted, or only mentioned in a sentence, is not a step.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic_core import from_json

from agent.prompts import protocol as say
from agent.protocol import calls, labels, literals, reasoning
from agent.protocol.answers import read_answer
from agent.protocol.inputs import read_input
from agent.protocol.outcomes import Action, Answer, CutOff, Ending, Fault
from agent.protocol.schema import NO_ACTION
from agent.protocol.toolspec import Toolbox, plain

_EVENTS = re.compile(
    rf"^(?:{labels.ANY})|{labels.INLINE}|(?<![`\"'“])(?P<marker>{calls.MARKER})"
    rf"|^[ \t]{{0,8}}(?:(?P<aside>{reasoning.OPENER.pattern})"
    r"|(?:```\w{0,12} ?|`)?(?P<structure>[{\[]|[\w.]{1,60}\())",
    re.I | re.M,
)
_TOOL_NAME = re.compile(r"(?i:(?:use|using|call)(?: the)? |调用|使用)?(.+?)(?: tool| ?工具)?\W*")
_JSON_THOUGHT = re.compile(r'\s*\{\s*"thought"\s*:\s*(?=")')
_BARE_CALL = re.compile(r'\[?\s*\{\s*"name"\s*:\s*"[\w.-]+"\s*,\s*"(?:arguments|parameters)"\s*:')
_MAX_STRUCTURES = 20  # Each attempt may read to the end, so their number bounds the time.


@dataclass
class Reading:
    outcome: Action | Answer | Fault = field(default_factory=lambda: Fault(say.NO_STEP))
    reasoning: str = ""
    thought: str = ""
    body: str = ""
    """The reply without its reasoning."""
    rest: str = ""
    """What followed an action, wrapping aside."""
    deliberate: bool = False
    """It opens as the protocol asks, so it is unlikely to be reasoning that lacks a tag."""
    prose: bool = False
    """The answer is the whole reply, which has no label."""


def read(text: str, tools: Toolbox, ending: Ending = "stop", native: bool = False) -> Reading:
    """With `ending="open"` a fault means "not yet", and an answer is the part safe to show.

    A model in `native` mode has a channel for calls, so its text is taken as it stands, unless it
    is a call in the form that the model was trained on and the server failed to parse.
    """
    text = text.replace("\r\n", "\n").lstrip("\ufeff")
    thinking, start = reasoning.leading_blocks(text)
    if not start or not thinking:
        before, end = reasoning.untagged_opening(text, _opens_with_step(text[start:]))
        thinking, start = (before, end) if end else (thinking, start)
    body = text[start:].strip() if ending != "open" else text[start:].lstrip()
    reading = Reading(reasoning=thinking, body=body, deliberate=_opens_with_step(body))
    try:
        reading.outcome = _Scan(reading, tools, ending, native).first_step()
    except Fault as fault:
        reading.outcome = CutOff() if ending == "length" else fault
    if isinstance(reading.outcome, Action):
        reading.rest = body[labels.past_wrapping(body, reading.outcome.end) :]
    return reading


def _opens_with_step(body: str) -> bool:
    return _EVENTS.match(body[labels.past_lead_in(body, 0) :][:300]) is not None


class _Scan:
    def __init__(self, reading: Reading, tools: Toolbox, ending: Ending, native: bool) -> None:
        self.reading, self.text = reading, reading.body
        self.tools, self.ending, self.native = tools, ending, native
        self.start = labels.past_lead_in(self.text, 0)
        self.thought_start: int | None = None

    def first_step(self) -> Action | Answer:
        text, at = self.text, 0
        observed = is_named = False
        # A step that only resembles one counts when the reply has no plainer step.
        fallback: tuple[int, int] | None = None
        structures: list[int] = []
        while event := _EVENTS.search(text, at):
            at, kind = event.end(), event.lastgroup
            step: Action | Answer | None = None
            if kind == "aside":
                aside, at = reasoning.leading_blocks(text, event.start())
                self.reading.reasoning += aside
            elif kind == "thought" and self.thought_start is None:
                self.thought_start = at
            elif kind == "observation":
                observed = not self.native
            elif kind == "inline_answer":
                fallback = fallback or event.span()
            elif kind == "answer" and (self.reading.deliberate or not self.native):
                step = self.answer(at)
            elif kind in {"action", "inline_action"} and not self.native:
                step, is_named = self.labelled_action(at), True
            elif kind == "input" and self.reading.deliberate and not (is_named or self.native):
                step = self.lone_input(at)
            elif kind == "marker" and len(structures) < _MAX_STRUCTURES:
                structures.append(event.start())
                step = self.marked_call(event.start())
            elif kind == "structure" and event.start(kind) == self.start:
                step = self.opening_structure()
            elif kind == "structure" and len(structures) < _MAX_STRUCTURES:
                structures.append(event.start(kind))
            if step and not self.is_quoted(event.start(), step):
                if observed:
                    raise Fault(say.INVENTED)
                return self.after_thought(event.start(), step)
        if observed and self.reading.deliberate:
            raise Fault(say.INVENTED)
        return self.unlabelled(structures, fallback)

    def unlabelled(self, structures: list[int], inline: tuple[int, int] | None) -> Action | Answer:
        for start in [] if self.native else structures:
            step = calls.structure(self.text, start, self.tools)
            if isinstance(step, Action) and not self.is_quoted(start, step, bare=True):
                return self.after_thought(start, step)
        if self.thought_start is None or self.native:
            if (first := labels.HERE.match(self.text, self.start)) and not self.native:
                raise Fault(say.NO_STEP if first.lastgroup != "input" else say.UNREADABLE_CALL)
            self.reading.prose = True
            return self.answer(0)
        if inline and self.ending != "open":
            return self.after_thought(inline[0], self.answer(inline[1]))
        raise Fault(say.NO_STEP)

    def after_thought(self, end: int, step: Action | Answer) -> Action | Answer:
        if not self.reading.thought:
            thought = self.text[self.thought_start or 0 : end]
            stop = labels.AT_LINE_START.search(thought, 1) or reasoning.OPENER.search(thought)
            thought = thought[: stop.start() if stop else None].replace("</thought>", "")
            self.reading.thought = re.sub(r"```\w*", "", thought).strip(" \n*")
        return step

    def is_quoted(self, start: int, step: Action | Answer, bare: bool = False) -> bool:
        """A call that is set off inside free prose, which then goes on, may be only an example."""
        if not isinstance(step, Action) or start <= self.start or self.thought_start is not None:
            return False
        prose_follows = labels.past_wrapping(self.text, step.end) < len(self.text)
        set_off = bare or self.text.count("```", 0, start) % 2
        if not (set_off and (prose_follows or self.native)):
            return False
        if self.native:
            return True
        raise Fault(say.QUOTED)

    def opening_structure(self) -> Action | Answer | None:
        if self.native:
            return self.unparsed_call()
        if thought := _JSON_THOUGHT.match(self.text, self.start):
            with suppress(Fault):
                self.reading.thought = literals.parse_string(self.text, thought.end())
        try:
            return calls.structure(self.text, self.start, self.tools)
        except CutOff:
            if self.ending == "open" and (answer := self.json_answer_so_far()):
                return answer
            raise

    def unparsed_call(self) -> Action | None:
        """Some models are trained to write a call as bare JSON, which is then the whole reply."""
        if not _BARE_CALL.match(self.text):
            return None
        value, end = literals.parse(self.text)
        value = value[0] if isinstance(value, list) else value
        if self.text[end:].strip() or len(value) != 2 or not self.tools.find(value["name"]):
            return None
        step = calls.envelope(value, end, self.tools)
        return step if isinstance(step, Action) else None

    def json_answer_so_far(self) -> Answer | None:
        with suppress(ValueError):
            so_far = from_json(self.text[self.start :], allow_partial="trailing-strings")
            if isinstance(so_far, dict) and so_far.get("action") == NO_ACTION:
                del so_far["action"]
            if isinstance(so_far, dict) and so_far.keys() - {"thought"} == {"answer"}:
                return calls.spoken(so_far["answer"])
        return None

    def marked_call(self, at: int) -> Action | Answer | None:
        starts_line = not self.text[:at].rpartition("\n")[2].strip()
        step = calls.after_marker(self.text, at, self.tools)
        if step is None and starts_line:
            raise Fault(say.UNREADABLE_CALL)
        if isinstance(step, Action) and not starts_line:
            after = self.text[step.end : labels.past_wrapping(self.text, step.end) + 1]
            if "\n" not in after and after[-1:].isalpha():
                return None
        return step

    def labelled_action(self, at: int) -> Action | Answer | None:
        text = self.text
        start = labels.past_lead_in(text, at)
        if labels.HERE.match(text, start):
            return None
        if re.match(calls.MARKER, text[start : start + 60]):
            return calls.after_marker(text, start, self.tools)
        if re.match(r"\[?\s*\{", text[start : start + 40]):
            if step := calls.structure(text, start, self.tools):
                return step
            raise Fault(say.UNREADABLE_CALL)
        line = text[start : start + 300].partition("\n")[0].partition("</")[0]
        inline = labels.INLINE_INPUT.search(text, start, start + len(line))
        line = line[: inline.start() - start] if inline else line
        given = inline or self.input_label(start + len(line))
        head = re.match(r"[\[<]?[^(\[{（:：]*", line)
        written = head[0].partition(" - ")[0].strip() if head else line
        name = _TOOL_NAME.fullmatch(written)
        spec = self.tools.find(written) or self.tools.find(name[1] if name else "")
        after_name = start + len(written)
        if spec is None:
            return self.no_tool(written, given.end() if given else after_name, bool(given))
        if given:
            return calls.action(spec, *read_input(text, given.end(), spec, self.tools, self.ending))
        if text.startswith(("(", "["), after_name):
            return calls.bracketed(spec, text, after_name)
        brace = labels.past_lead_in(text, after_name + text.startswith((":", "："), after_name))
        if text.startswith("{", brace):
            return calls.action(spec, *literals.parse(text, brace))
        if self.ending != "stop":
            raise CutOff
        return calls.action(spec, None, start + len(line))

    def lone_input(self, at: int) -> Action | Answer | None:
        """Arguments with no action before them are a call too, so no answer may follow them."""
        start = labels.past_lead_in(self.text, at)
        if not re.match(r"\{\s*[^\s}]", self.text[start : start + 40]):
            return None
        if step := calls.structure(self.text, start, self.tools):
            return step
        raise Fault(say.UNREADABLE_CALL)

    def input_label(self, at: int) -> re.Match[str] | None:
        gap = re.match(r"(?:\s|```|</\w+>)*", self.text[at : at + 60])
        return labels.INPUT.match(self.text, at + (len(gap[0]) if gap else 0))

    def no_tool(self, written: str, at: int, has_input: bool) -> Answer | None:
        if plain(written) in calls.ANSWERS:
            start = labels.past_lead_in(self.text, at)
            if self.text.startswith(("{", '"'), start):
                return calls.spoken(literals.parse(self.text, start)[0])
            if self.text.startswith("[", at) and self.ending == "stop":
                return calls.spoken(self.text[at + 1 :].rpartition("]")[0])
            return self.answer(at + self.text.startswith(":", at)) if has_input else None
        is_prose = not has_input and not self.reading.deliberate
        if is_prose or plain(written) in calls.NO_TOOL or plain(written).startswith(("none", "无")):
            return None
        raise Fault(say.unknown_tool(written, self.tools.specs))

    def answer(self, at: int) -> Answer:
        verbatim = self.reading.prose and self.native and self.ending != "open"
        return read_answer(self.text, at, self.tools, self.ending, verbatim)
