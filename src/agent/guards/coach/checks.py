"""What code can check of a small model's choices: figures, dates, ids and repeats."""

import re
from contextlib import suppress
from typing import Any

from langchain_core.tools import ToolException

from agent.guards.context import GuardContext
from agent.guards.provenance import MODEL, USER, Sources
from agent.ledger import written_by_user
from agent.prompts import coach as say
from agent.protocol.toolspec import ToolSpec
from agent.tools.calculator import calculate, calculator
from agent.tools.query_table import query_table
from agent.words import identifiers, is_identifier, mentions, plain_values

ID_NAME = re.compile(r"(?:^|_)(?:ids?|IDs?)$|(?<=[a-z])I[dD]s?$")
_ID_FIELD = re.compile(r'(?:["_]id|[a-z]Id|ID)s?"?\s*[:=]')
# Not a time, a date, a share or a number with its unit.
_ID_SHAPED = re.compile(r"[^\W\d].{2,}|\d{3,}|(?=.*[a-zA-Z])[\w-]{8,}")
_COMPUTED = re.compile(r"[\d\W]+(?:T[\d\W]+Z?)?")
# Not a part of an id, a date or a time.
_FIGURE = re.compile(r"(?<![\w:.,-])-?\d+(?:[.,]\d+)*(?![\d:-])", re.ASCII)
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_WORD = re.compile(r"[a-zA-Z][\w.-]*|\d{4,}", re.ASCII)
_EXACT = {calculator.name, query_table.name}
_MAX_FIGURES = 100


def figures(text: str) -> list[str]:
    return _FIGURE.findall(text)


def figures_found(context: GuardContext) -> list[str]:
    calls = reversed([*context.ledger.earlier_calls, *context.ledger.calls])
    found = (figure for call in calls if call.succeeded for figure in figures(call.result.text))
    return list(dict.fromkeys(found))[:_MAX_FIGURES]


def relation(found: str, limit: str) -> str:
    """A small model judges "140 < 20" wrongly, so it is told how two figures stand."""
    with suppress(ToolException):
        for sign, words in say.RELATIONS.items():
            if calculate(f"({found}) {sign} ({limit})") == "true":
                return words.format(found=found, limit=limit)
    return ""


def instructions(context: GuardContext) -> str:
    given = [context.instructions, *(m.text for m in context.messages if m.type == "system")]
    return "\n".join(given).strip()


def id_parameters(spec: ToolSpec) -> list[str]:
    return list(filter(ID_NAME.search, spec.required))


def lacks_id(spec: ToolSpec, context: GuardContext) -> bool:
    """Whether a call would need an id, when none has come up yet."""
    if not id_parameters(spec):
        return False
    calls = [*context.ledger.earlier_calls, *context.ledger.calls]
    texts = [written_by_user(context.messages), *(c.result.text for c in calls if c.succeeded)]
    return not any(
        _ID_FIELD.search(text) or any(map(_ID_SHAPED.fullmatch, identifiers(text)))
        for text in texts
    )


def takes_a_number(spec: ToolSpec) -> bool:
    """Which the user may give relative to a current one."""
    kinds = [field.get("type") for field in spec.fields.values() if isinstance(field, dict)]
    return "number" in kinds or "integer" in kinds


def computes(spec: ToolSpec) -> bool:
    fields = (spec.fields.get(name) for name in spec.required)
    kinds = {str(field.get("type")) for field in fields if isinstance(field, dict)}
    is_numeric = len(spec.required) > 1 and kinds <= {"number", "integer"}
    return is_numeric or "expression" in spec.fields or spec.name in _EXACT


def has_run(tool: str, context: GuardContext) -> bool:
    return any(call.tool == tool and call.succeeded for call in context.ledger.calls)


def is_stale(tool: str, args: dict[str, Any], context: GuardContext) -> bool:
    """Whether this very look-up has been made since the last change."""
    for call in reversed(context.ledger.calls):
        if call.tool in context.actions and call.succeeded:
            return False
        if (call.tool, call.args) == (tool, args):
            return True
    return False


def _prose(args: dict[str, Any]) -> list[str]:
    return [value for value in plain_values(args) if len(value.split()) > 2]


def unfounded(args: dict[str, Any], context: GuardContext) -> list[str]:
    """The figures in a call's prose that nobody gave."""
    found = (one for text in _prose(args) for one in figures(text) + _DATE.findall(text))
    sources = Sources(context)
    return [figure for figure in found if len(figure) > 1 and sources.of(figure) == MODEL]


def leaves_out_a_sum(args: dict[str, Any], context: GuardContext) -> bool:
    """Whether a call's prose has no figure, although a table was totalled for the request."""
    prose = _prose(args)
    return has_run(query_table.name, context) and bool(prose) and not any(map(figures, prose))


def invented(tool: str, args: dict[str, Any], context: GuardContext) -> list[str]:
    """The arguments with an id or address that nobody gave. A number may have been worked out."""
    sources, policy = Sources(context), context.policy(tool)
    if not policy.targets(args):
        return list(policy.target[:1])

    def is_made_up(name: str, value: str) -> bool:
        source = sources.of(value)
        if ID_NAME.search(name):
            return source == MODEL or (source == USER and " " in value)
        return source == MODEL and is_identifier(value) and not _COMPUTED.fullmatch(value)

    return [
        name
        for name, given in args.items()
        if any(is_made_up(name, v) for v in plain_values(given))
    ]


def unsourced(spec: ToolSpec, args: dict[str, Any], context: GuardContext) -> list[str]:
    """The required arguments that hold one word, such as a name or a code, which nobody gave."""
    sources = Sources(context)
    return [
        name
        for name in spec.required
        if isinstance(word := args.get(name), str) and _WORD.fullmatch(word)
        if sources.of(word) == MODEL
        if word.casefold() in name.casefold() or not mentions(spec.manual, word)
    ]
