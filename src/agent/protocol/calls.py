"""Reads a call written as a structure: a JSON envelope, XML, call syntax or a vendor's tokens."""

import re
from typing import Any

from agent.prompts import protocol as say
from agent.protocol import labels, literals
from agent.protocol.outcomes import Action, Answer, CutOff, Fault
from agent.protocol.toolspec import ARGUMENT_KEYS, Toolbox, ToolSpec, plain

MARKER = (
    r"<(?:\w+:)?(?:tool_?calls?|function_?calls?|tool_use|tool_code)>|<function[= ]|<invoke\s"
    r"|<[|｜]\s?(?:tool[_▁]call|function_?call|python_tag|DSML|action_start)"
    r"|\[TOOL_(?:CALLS?|REQUEST)\]|(?:<\|channel\|>commentary )?to=functions\."
)
"""Tokens that models are trained to put before a call."""

ANSWERS = {"final_answer", "answer", "finish", "respond", "最终答案"}
NO_TOOL = {"", "none", "null", "n_a", "no_action", "no_tool", "no_tool_needed", "无", "不需要"}

_NAME_KEYS = ("action", "tool", "tool_name", "name", "function", "function_name")
_NESTING_KEYS = ("tool_calls", "tool_call", "function_call", "function", "action")
_THOUGHT_KEYS = {"thought", "thoughts", "reasoning"}
_PACKAGING = re.compile(
    r"(?:\s++|```\w*|<[^<>\n]{1,40}>|\[[A-Z_]+\]|to=|:\d+|(?:function|json|commentary)(?=[ <]))*+"
)
_NAME = re.compile(r"[\w.\\-]{1,100}")
_XML_CALL = re.compile(
    r"""(?:\s*<[^<>\n=]{1,40}>){0,3}\s*<[^<>\s]{0,12}?(?:function|invoke)(?:=|\s+name=)"""
    r"""["']?([\w.-]+)["']?>"""
)
_XML_ARGUMENT = re.compile(
    r"""\s*<[^<>\s]{0,12}?parameter(?:=|\s+name=)["']?([\w.-]+)[^<>]{0,40}>"""
    r"(.*?)</[^<>\s]{0,12}?parameter>"
    r"|\s*<arg_key>([\w.-]+)</arg_key>\s*<arg_value>(.*?)</arg_value>",
    re.S,
)
_XML_END = re.compile(r"\s*</[^<>]{1,40}>")


def after_marker(text: str, at: int, tools: Toolbox) -> Action | Answer | None:
    """The call that follows a vendor's marker at `at`."""
    if xml := _XML_CALL.match(text, at):
        name, at = xml[1], xml.end()
    else:
        at = labels.past(_PACKAGING, text, at)
        if found := structure(text, at, tools):
            return found
        if not (written := _NAME.match(text, at)):
            return None
        name, at = written[0], written.end()
    start = at if _XML_ARGUMENT.match(text, at) else labels.past(_PACKAGING, text, at)
    if text.startswith("{", start):
        return action(tools.get(name), *literals.parse(text, start))
    if not xml and not _XML_ARGUMENT.match(text, at):
        return None
    args = {}
    while argument := _XML_ARGUMENT.match(text, at):
        key, value = (part for part in argument.groups() if part is not None)
        args[key], at = value.strip("\n"), argument.end()
    if not (end := _XML_END.match(text, at)):
        raise CutOff
    return action(tools.get(name), args, end.end())


def structure(text: str, at: int, tools: Toolbox) -> Action | Answer | None:
    """The JSON envelope or `tool(arguments)` at `at`. Other data is no call."""
    name = _NAME.match(text, at + text.startswith("[", at))
    if name and text.startswith("(", name.end()) and (spec := tools.find(name[0])):
        return bracketed(spec, text, name.end())
    if not re.match(r"\[?\s*\{", text[at : at + 40]):
        return None
    try:
        value, end = literals.parse(text, at)
    except Fault:
        keys = "|".join((*_NAME_KEYS, *_NESTING_KEYS, *_THOUGHT_KEYS, "answer"))
        if re.match(rf"\W*(?:{keys})\W*:", text[at : at + 80], re.I):
            raise
        return None
    return envelope(value, end, tools)


def envelope(value: Any, end: int, tools: Toolbox) -> Action | Answer | None:
    if isinstance(value, list) and value:
        value = value[0]
    if not isinstance(value, dict):
        return None
    fields = {plain(key): item for key, item in value.items() if plain(key) not in _THOUGHT_KEYS}
    for key in _NESTING_KEYS:
        if isinstance(fields.get(key), dict | list) and (
            inner := envelope(fields[key], end, tools)
        ):
            return inner
    name_key = next((key for key in _NAME_KEYS if isinstance(fields.get(key), str)), "")
    args_key = next((key for key in ARGUMENT_KEYS if key in fields), "")
    name = fields.get(name_key, "")
    if spec := tools.find(name):
        beside = {k: v for k, v in value.items() if plain(k) in fields and plain(k) != name_key}
        return action(spec, fields[args_key] if args_key else beside, end)
    if plain(name) in ANSWERS and args_key:
        return spoken(fields[args_key])
    if plain(name) not in NO_TOOL:
        if args_key or len(fields) < len(value):
            raise Fault(say.unknown_tool(name, tools.specs))
        return None
    said = {key: item for key, item in fields.items() if key not in {"action", args_key}}
    if len(said) == 1:
        ((key, item),) = said.items()
        if key in ANSWERS:
            return spoken(item)
        if isinstance(item, dict) and (spec := tools.find(key)):
            return action(spec, item, end)
    if len(fields) < len(value):
        raise Fault(say.NO_STEP)
    return None


def bracketed(spec: ToolSpec, text: str, at: int) -> Action:
    """The arguments in the round or square brackets that open at `at`."""
    line = text[at : at + 5000].partition("\n")[0].rstrip("`* \t")
    inner = line[1:-1].strip()
    unquoted = inner and not re.match(r"""["'“{\[]|\w+\s*[=:]""", inner)
    if line[0] + line[-1] == "[]" or (line.endswith(")") and unquoted and len(spec.fields) == 1):
        return action(spec, inner.strip("\"'"), at + len(line))
    positional, named, end = literals.parse_call(text, at)
    if len(positional) == 1 and not named:
        return action(spec, positional[0], end)
    if len(positional) > len(spec.fields):
        raise spec.fault(say.NOT_AN_OBJECT)
    return action(spec, dict(zip(spec.fields, positional, strict=False)) | named, end)


def action(spec: ToolSpec, given: Any, end: int) -> Action:
    return Action(spec.name, spec.arguments(given), end)


def spoken(value: Any) -> Answer:
    if isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise Fault(say.NO_STEP)
    return Answer(str(value).strip())
