"""A small model's statement of the requirements, and its plan."""

import re
from dataclasses import asdict
from itertools import pairwise
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage

from agent.guards.coach import checks, schemas
from agent.guards.coach.dialogue import Step, ask_aside, conversation
from agent.guards.context import Ask, GuardContext
from agent.guards.requirements import NO_TOOL, Requirement
from agent.guards.transcript import earlier_turns
from agent.prompts import coach as say
from agent.prompts.coach_asides import FIT, OPPOSITE, ORDER, TIMING, WAIT, about, offer, two
from agent.prompts.coach_readings import COMPLETIONS, READINGS
from agent.words import HAN, identifiers

_EARLIER_MESSAGES = 8
_QUOTED = re.compile(r"^>.*\n?", re.M)
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")


async def read_guided(context: GuardContext, ask: Ask) -> dict[str, Any]:
    """What to keep in the guards' memory."""
    # With no tool marked read-only, a question may be for one of the others.
    can_look = len(context.tools) > len(context.actions)
    tools = [*context.actions, *(say.OTHER_KINDS if can_look else [say.REPLY, say.NOT_NOW])]
    request = await _in_full(context, ask)
    prompt, opening = _prompt(context, request), request[: say.SHORT_REQUEST]
    if (reply := await ask(prompt, schemas.plan(tools))) is None:
        return {"requirements": None}
    if not can_look and await _is_misfit(reply["parts"], opening, context, ask):
        is_order = await ask_aside(ask, ORDER, opening) == "action"
        return _beyond_the_tools(opening) if is_order else {"requirements": [], "plan": []}
    kinds = {part["tool"] for part in reply["parts"]}
    # It overlooks an order whose verb is not the tool's, and then says that it is carried out.
    is_idle = bool(context.actions) and not kinds & {*context.actions}
    if is_idle and say.NOT_NOW in kinds:
        is_idle = len(kinds) == 1 and await ask_aside(ask, TIMING, about(opening, opening)) == "now"
    if is_idle and await ask_aside(ask, ORDER, opening) == "action":
        cue = HumanMessage(f"{prompt[-1].text}\n\n{say.IS_AN_ORDER}")
        reply = await ask([*prompt[:-1], cue], schemas.plan([*context.actions, say.REPLY])) or reply
        kinds -= {say.NOT_NOW}
        if not any(part["tool"] in context.actions for part in reply["parts"]):
            return _beyond_the_tools(opening)
    elif not reply["has_condition"] and await _hides_condition(reply, opening, context, ask):
        reply = await ask(prompt, schemas.plan(tools, flags=[True])) or reply
    plan = _steps(_grounded(reply["parts"], request), context)
    await _join_opposites(plan, ask)
    await _place_wait(plan, opening, context, ask)
    actions = [step for step in plan if step["tool"] in context.actions]
    for index, step in enumerate(actions):
        step["key"] = str(index)
        step["may_be_put_off"] = len(reply["parts"]) > 1 and bool(
            step["if"] or say.NOT_NOW in kinds
        )
    stated = [asdict(_requirement(step)) for step in actions]
    return {"requirements": stated, "plan": plan, "in_full": opening, "gist": reply["thought"]}


async def _is_misfit(
    parts: list[dict[str, str]], request: str, context: GuardContext, ask: Ask
) -> bool:
    """With nothing to look things up with, it hands any question to a tool on a nearby subject."""
    tools = {part["tool"] for part in parts} & context.actions.keys()
    if len(tools) != 1:
        return False
    spec = context.actions[tools.pop()]
    return await ask_aside(ask, FIT, offer(request, f"{spec.name}: {spec.summary}")) == "other"


def _beyond_the_tools(request: str) -> dict[str, Any]:
    ruling = {"state": "impossible", "reason": say.NO_TOOL_FITS}
    unmet = asdict(Requirement(request, NO_TOOL))
    return {"requirements": [unmet], "plan": [], "rulings": {"0": ruling}}


async def _hides_condition(
    reply: dict[str, Any], request: str, context: GuardContext, ask: Ask
) -> bool:
    """It may have filed a condition as a step that is put off, or left it inside one."""
    acts = [part["words"] for part in reply["parts"] if part["tool"] in context.actions]
    if not acts or len(reply["parts"]) < 2:
        return False
    return await ask_aside(ask, TIMING, about(request, acts[0])) == "only_if"


async def _join_opposites(plan: list[Step], ask: Ask) -> None:
    """Settled apart, a condition and its opposite may both be found true, or both false."""
    for first, second in pairwise(plan):
        one, other = first["if"], second["if"]
        # "Over 80" and "under 20" leave a gap, which the model overlooks.
        has_gap = {*checks.figures(other)} - {*checks.figures(one)}
        is_pair = one and other and one != other and not has_gap
        if is_pair and await ask_aside(ask, OPPOSITE, two(one, other)) == "opposite":
            second |= {"if": one, "else": True}


async def _place_wait(plan: list[Step], request: str, context: GuardContext, ask: Ask) -> None:
    if waits := [step for step in plan if step["tool"] == say.WATCH]:
        if request.casefold().startswith(waits[0]["step"].casefold()):  # It may be listed last.
            plan.insert(0, plan.pop(plan.index(waits[0])))
        return
    readers = (context.policy(name) for name in context.tools if name not in context.actions)
    can_poll = plan and any(policy.may_repeat for policy in readers)
    if can_poll and await ask_aside(ask, WAIT, request) == "wait_for_job":
        # What is waited for comes before the last step, unless that one starts it.
        is_started = len(plan) == 1 and not plan[0]["if"] and plan[0]["tool"] in context.actions
        is_started = is_started and not checks.id_parameters(context.tools[plan[0]["tool"]])
        first_branch = next((i for i, step in enumerate(plan) if step["if"]), len(plan) - 1)
        watch = {"step": request, "tool": say.WATCH, "if": "", "else": False}
        plan.insert(first_branch + is_started, watch)


async def _in_full(context: GuardContext, ask: Ask) -> str:
    """A small model loses the thread of "that one too", so it first spells such a request out."""
    request, earlier = context.ledger.request, earlier_turns(context, _EARLIER_MESSAGES)
    if not earlier or len(request) > say.SHORT_REQUEST // 4:
        return request
    prompt = conversation(say.COMPLETING, COMPLETIONS)
    reply = await ask([*prompt, HumanMessage(say.to_complete(earlier, request))], schemas.in_full())
    return str(reply["in_full"]) if reply else request


def _grounded(parts: list[dict[str, str]], request: str) -> list[dict[str, str]]:
    """Without a part that the model has added to those that it copied."""
    known = set(_WORD.findall(request.casefold()))

    def is_copied(part: dict[str, str]) -> bool:
        words = _WORD.findall(part["words"].casefold())
        return 2 * sum(word in known for word in words) >= max(len(words), 1)

    if copied := list(filter(is_copied, parts)):
        is_translated = len(copied) < len(parts) and not request.isascii()
        return parts if is_translated else copied
    return [part | {"words": request} if part["words"] == part["tool"] else part for part in parts]


def _steps(parts: list[dict[str, str]], context: GuardContext) -> list[Step]:
    plan: list[Step] = []
    condition, given = "", identifiers(context.ledger.request)
    for part in parts:
        words, tool, stated = part["words"], part["tool"], part.get("if", say.ALWAYS)
        if tool == say.WORK_OUT and sum("@" not in one for one in given) < 2:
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


def _prompt(context: GuardContext, request: str) -> list[BaseMessage]:
    tools = [
        f"- {spec.name}({', '.join(spec.required)}): {spec.summary}"
        for spec in context.actions.values()
    ]
    earlier, unquoted = earlier_turns(context, _EARLIER_MESSAGES), _QUOTED.sub("", request)
    if len(unquoted.strip().splitlines()) > 2:  # A pasted reply, with what it answers below it.
        request = unquoted.strip()
    asked = say.to_read(tools, earlier * (request == context.ledger.request), request)
    return [*conversation(say.READING, READINGS), HumanMessage(asked)]
