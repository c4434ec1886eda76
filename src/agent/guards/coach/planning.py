"""A small model's statement of the requirements, and its plan."""

from dataclasses import asdict
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage

from agent.guards.coach import schemas
from agent.guards.coach.dialogue import Step, ask_aside, conversation
from agent.guards.context import Ask, GuardContext
from agent.guards.requirements import NO_TOOL, Requirement
from agent.guards.transcript import earlier_turns
from agent.prompts import coach as say
from agent.prompts.coach_asides import ORDER, TIMING, about
from agent.prompts.coach_readings import READINGS
from agent.words import identifiers

_EARLIER_MESSAGES = 8


async def read_guided(context: GuardContext, ask: Ask) -> dict[str, Any]:
    """What to keep in the guards' memory."""
    # With no tool marked read-only, a question may be for one of the others.
    can_look = len(context.tools) > len(context.actions)
    tools = [*context.actions, *(say.OTHER_KINDS if can_look else [say.REPLY, say.NOT_NOW])]
    prompt = _prompt(context)
    opening = context.ledger.request[: say.SHORT_REQUEST]
    if (reply := await ask(prompt, schemas.plan(tools))) is None:
        return {"requirements": None}
    kinds = {part["tool"] for part in reply["parts"]}
    # It overlooks an order whose verb is not the tool's, and then says that it is carried out.
    is_idle = bool(context.actions) and not kinds & {*context.actions, say.NOT_NOW}
    if is_idle and await ask_aside(ask, ORDER, opening) == "action":
        cue = HumanMessage(f"{prompt[-1].text}\n\n{say.IS_AN_ORDER}")
        reply = await ask([*prompt[:-1], cue], schemas.plan([*context.actions, say.REPLY])) or reply
        if not any(part["tool"] in context.actions for part in reply["parts"]):
            unmet = asdict(Requirement(opening, NO_TOOL))
            ruling = {"state": "impossible", "reason": say.NO_TOOL_FITS}
            return {"requirements": [unmet], "plan": [], "rulings": {"0": ruling}}
    elif say.NOT_NOW in kinds and not reply["has_condition"]:  # It may have misfiled a condition.
        acts = [part["words"] for part in reply["parts"] if part["tool"] in context.actions]
        if acts and await ask_aside(ask, TIMING, about(opening, acts[0])) == "only_if":
            reply = await ask(prompt, schemas.plan(tools, flags=[True])) or reply
    plan = _steps(reply["parts"], context)
    actions = [step for step in plan if step["tool"] in context.actions]
    for index, step in enumerate(actions):
        step["key"] = str(index)
        step["may_be_put_off"] = len(reply["parts"]) > 1 and bool(
            step["if"] or say.NOT_NOW in kinds
        )
    return {"requirements": [asdict(_requirement(step)) for step in actions], "plan": plan}


def _steps(parts: list[dict[str, str]], context: GuardContext) -> list[Step]:
    plan: list[Step] = []
    condition = ""
    for part in parts:
        words, tool, stated = part["words"], part["tool"], part.get("if", say.ALWAYS)
        if tool == say.WORK_OUT and len(identifiers(context.ledger.request)) < 2:
            tool = say.LOOK_UP  # Its figures are not all given, after all.
        # "Otherwise" is the last condition turned round, so that both branches never run.
        is_else = stated.casefold() == say.OTHERWISE and bool(condition)
        own = "" if stated.casefold() in {say.ALWAYS, say.OTHERWISE} else stated
        condition = own or condition
        is_new = all((words, tool) != (step["step"], step["tool"]) for step in plan)
        if is_new and tool not in {say.REPLY, say.NOT_NOW}:
            when = condition if is_else else own
            plan.append({"step": words, "tool": tool, "if": when, "else": is_else})
    return plan


def _requirement(step: Step) -> Requirement:
    condition = say.NOT.format(condition=step["if"]) if step["else"] else step["if"]
    return Requirement(step["step"], step["tool"], condition=condition)


def _prompt(context: GuardContext) -> list[BaseMessage]:
    tools = [
        f"- {spec.name}({', '.join(spec.required)}): {spec.summary}"
        for spec in context.actions.values()
    ]
    asked = say.to_read(tools, earlier_turns(context, _EARLIER_MESSAGES), context.ledger.request)
    return [*conversation(say.READING, READINGS), HumanMessage(asked)]
