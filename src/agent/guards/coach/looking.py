"""The look-ups that the coach has a model make."""

from agent.guards.coach import checks, files, records, schemas
from agent.guards.coach.dialogue import Calls, Dialogue, Step, calls_of
from agent.guards.context import GuardContext
from agent.prompts import coach as say
from agent.protocol.toolspec import ToolSpec
from agent.tools.query_table import query_table

_MAX_LOOKS = 8
_MAX_TRIES = 3


def look_ups(context: GuardContext) -> list[ToolSpec]:
    """The read-only tools that could be called now."""
    if context.memory.get("looks", 0) >= _MAX_LOOKS:
        return []
    readers = (spec for name, spec in context.tools.items() if name not in context.actions)
    return [
        spec
        for spec in readers
        if not checks.lacks_id(spec, context)
        and not files.lacks_source(spec, context)
        and (spec.fields or not checks.is_stale(spec.name, {}, context))
    ]


def unseen(reply: Step, context: GuardContext) -> Calls:
    """The calls of a reply, without those whose result is there already."""
    name = reply["action"]
    context.memory["looks"] = context.memory.get("looks", 0) + 1
    return calls_of(name, [a for a in reply["calls"] if not checks.is_stale(name, a, context)])


async def look(
    cue: str, dialogue: Dialogue, way_out: str = "", among: list[ToolSpec] | None = None
) -> Calls:
    """With no way out, a model that repeats itself must choose another tool."""
    tools = look_ups(dialogue.context) if among is None else among
    for _ in range(1 if way_out else 2):
        if not tools:
            break
        schema = schemas.choice(tools, [way_out] if way_out else [])
        reply = await dialogue.ask(cue, schema, shows_failures=True)
        if "calls" in reply and (calls := unseen(reply, dialogue.context)):
            return calls
        dialogue.forget()
        tools = [tool for tool in tools if tool.name != reply["action"]]
    return []


async def work_out(cue: str, dialogue: Dialogue) -> Calls:
    exact = filter(checks.computes, look_ups(dialogue.context))
    return await look(cue, dialogue, among=list(exact))


async def prepare(step: Step, dialogue: Dialogue, parameter: str = "") -> Calls:
    """Before an action. Asked about the step's words alone, a model forgets whom they are about."""
    step["searches"] = step.get("searches", 0) + 1
    request = dialogue.memory.get("in_full") or dialogue.context.ledger.request
    words = request if len(request) < say.SHORT_REQUEST else step["step"]
    cue = say.look_for(parameter, step["step"]) if parameter else say.look(words)
    return await look(cue, dialogue) if step["searches"] <= _MAX_TRIES else []


def open_record(context: GuardContext) -> Calls:
    """A small model rarely opens the one record that it has found, and guesses what it holds."""
    found = records.details(look_ups(context), context)
    context.memory["opened"] = len(context.ledger.calls) + len(found)
    return [call for name, args in found for call in calls_of(name, [args])]


async def take(step: Step, dialogue: Dialogue) -> Calls:
    """A step of the plan that changes nothing."""
    context, cue = dialogue.context, say.look(step["step"])
    if step.get("has_begun"):
        return await _watch(step, dialogue) if step["tool"] == say.WATCH else []
    step["has_begun"] = True
    if step["tool"] == say.WORK_OUT:
        return await work_out(cue, dialogue)
    has_looked = bool(context.ledger.calls) and step["tool"] != say.WATCH
    return await look(cue, dialogue, "enough" if has_looked else "")


async def _watch(step: Step, dialogue: Dialogue) -> Calls:
    calls = dialogue.context.ledger.calls
    if not calls or calls[-1].tool in dialogue.context.actions:
        return []
    if not calls[-1].succeeded:
        return await look(say.look(step["step"]), dialogue, "enough")
    if not dialogue.context.policy(calls[-1].tool).may_repeat:
        return []
    reply = await dialogue.ask(say.is_over(step["step"]), schemas.one_word("going_on", "over"))
    step["polled"] = True
    return [] if reply["action"] == "over" else calls_of(calls[-1].tool, [calls[-1].args])


async def complete_answer(dialogue: Dialogue) -> Calls:
    """A question may take more look-ups than were planned."""
    context, memory = dialogue.context, dialogue.memory
    is_question = {step["tool"] for step in memory["plan"][-1:]} == {say.LOOK_UP}
    memory["checks"] = memory.get("checks", 0) + 1
    if not is_question or memory["checks"] > _MAX_TRIES or not look_ups(context):
        return []
    words = memory["plan"][-1]["step"]
    reply = await dialogue.ask(say.is_answered(words), schemas.choice([], ["given", "missing"]))
    if reply["action"] == "given":
        return []
    if context.ledger.calls and context.ledger.calls[-1].tool == query_table.name:
        return await work_out(say.look(words), dialogue)  # Or it leaves the table to search again.
    return await look(say.look(words), dialogue, "enough" if memory["checks"] > 1 else "")
