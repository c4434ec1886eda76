"""Has a model state the requirements. It is shown no tool's result, so none can add one."""

from dataclasses import asdict
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from agent.guards.context import Ask, GuardContext
from agent.guards.requirements import NO_TOOL, Requirement
from agent.guards.transcript import earlier_turns
from agent.prompts import guards as say
from agent.protocol.schema import record
from agent.protocol.toolspec import Schema
from agent.words import estimate_tokens, mentions

_TEXT: Schema = {"type": "string"}


async def read_request(context: GuardContext, ask: Ask) -> dict[str, Any]:
    """What to keep in the guards' memory."""
    reply = await ask(_prompt(context), _schema(context))
    if reply is None:
        return {"requirements": None}
    stated = [asdict(checked(one, context)) for one in reply["requirements"]]
    return {"requirements": stated, "resumes": bool(reply.get("resumes"))}


def checked(stated: dict[str, Any], context: GuardContext) -> Requirement:
    """Without a target that nobody wrote, which would hold the model to the reader's guess."""
    given = {key: stated[key] for key in Requirement.__annotations__ if stated.get(key)}
    if not mentions(context.written, str(given.get("target", ""))):
        given.pop("target", None)
    return Requirement(**{"step": given["tool"], **given})


def _prompt(context: GuardContext) -> list[BaseMessage]:
    tools = "\n".join(f"- {t.signature}: {t.summary}" for t in context.actions.values())
    if estimate_tokens(tools) > context.room // 2:
        tools = ", ".join(context.actions)
    earlier = earlier_turns(context)
    return [
        SystemMessage(say.READING.format(tools=tools)),
        HumanMessage(say.conversation(earlier, context.ledger.request)),
    ]


def _schema(context: GuardContext) -> Schema:
    optional: Schema = {"type": ["string", "null"]}
    one = record(
        {
            "step": _TEXT,
            "tool": {"type": "string", "enum": [*context.actions, NO_TOOL]},
            **dict.fromkeys(("argument", "target", "condition", "missing"), optional),
            "many": {"type": "boolean"},
        }
    )
    listed = {"type": "array", "items": one | {"required": ["step", "tool"]}}
    whole = record({"requirements": listed, "resumes": {"type": "boolean"}})
    return whole | {"required": ["requirements"]}
