"""Has a model choose the calls of a step that changes something, and checks them."""

from agent.guards.coach import checks, files, looking, records, schemas
from agent.guards.coach.dialogue import Calls, Dialogue, Step, calls_of
from agent.guards.coach.records import Record
from agent.guards.context import GuardContext
from agent.ledger import Call
from agent.prompts import coach as say
from agent.prompts.coach_asides import ERROR, EXCUSE, GUESS, MATCH, NUMBER, about, filled, pair
from agent.protocol.toolspec import ToolSpec

_MAX_TRIES = 2
_MAX_DOUBTS = 2
_MAX_RECORDS = 8
_ERROR_CHARS = 600


async def act(step: Step, spec: ToolSpec, dialogue: Dialogue) -> Calls:
    context, cue = dialogue.context, say.act(step["step"], spec.name)
    if tries := step.get("tries", []):
        failed = [call for call in _made(tries[-1], context) if call.outcome == "failed"]
        if not failed or len(tries) >= _MAX_TRIES:
            return []
        if await dialogue.aside(ERROR, failed[0].result.text[:_ERROR_CHARS]) == "temporary":
            return _tried(step, calls_of(spec.name, [call.args for call in failed]))
        cue = say.RETRY
    offered, is_reminded = files.with_real_attachments(spec, context), False
    tools, ways_out = [offered, *looking.look_ups(context)], ["skip", "ask_user"]
    while True:
        reply = await dialogue.ask(cue, schemas.choice(tools, ways_out))
        if reply["action"] == "ask_user" and not tries:
            return dialogue.wait(step, reply["thought"])
        if "calls" not in reply:
            if tries or step.get("doubts"):
                return dialogue.decline(step, "impossible", reply["thought"])
            dialogue.forget()
            may_be_done = checks.has_run(spec.name, context)
            excuse = about(reply["thought"], step["step"])
            if may_be_done or await dialogue.aside(EXCUSE, excuse) != "obstacle":
                return dialogue.decline(step, "not needed", reply["thought"])
            ways_out = ["ask_user"]  # It had made up a rule against what the user wants.
            continue
        tools = [tool for tool in tools if tool.name != reply["action"]]
        if reply["action"] != spec.name:
            if calls := looking.unseen(reply, context):
                return calls
        elif not checks.leaves_out_a_sum(first := reply["calls"][0], context):
            if is_reminded:
                step["draft"] = first
            return await _checked(step, spec, reply["calls"], dialogue)
        elif "draft" in step:  # It had the text right, and has since looked up whom it is for.
            names = context.policy(spec.name).target
            text = {name: value for name, value in step["draft"].items() if name not in names}
            return await _checked(step, spec, [first | text], dialogue)
        elif is_reminded:
            return await _checked(step, spec, reply["calls"], dialogue)
        else:
            found = [one["step"] for one in dialogue.memory["plan"] if one["tool"] in say.FINDING]
            cue, tools, is_reminded = f"{cue} {say.spell_out(found)}", [offered], True
        dialogue.forget()


async def _checked(step: Step, spec: ToolSpec, proposed: list[Record], dialogue: Dialogue) -> Calls:
    """The calls, or else the look-ups for what the model has made up in them."""
    context = dialogue.context
    made_up = [name for args in proposed for name in checks.invented(spec.name, args, context)]
    made_up = made_up or await _guessed(step, spec, proposed[0], dialogue)
    figures = [one for args in proposed for one in checks.unfounded(args, context)]
    if not made_up and (not figures or "figure" in step):  # By then it may have worked it out.
        return await _propose(step, spec, proposed, dialogue)
    dialogue.forget()  # Or the model would go on to search for what it made up.
    if not made_up:
        step["figure"] = figures[0]
        calls = await looking.look(say.figure(step["step"]), dialogue)
        return calls or await _propose(step, spec, proposed, dialogue)
    step["doubts"] = step.get("doubts", 0) + 1
    is_target = made_up[0] in context.policy(spec.name).target
    if step["doubts"] <= _MAX_DOUBTS and (
        calls := await looking.prepare(step, dialogue, made_up[0] * is_target)
    ):
        return calls
    return dialogue.wait(step, say.lacking(made_up[0]))


async def _guessed(step: Step, spec: ToolSpec, args: Record, dialogue: Dialogue) -> list[str]:
    """Rather than ask for a name or a password, a small model fills in a likely one."""
    text = dialogue.memory.get("in_full") or step["step"]
    for name in checks.unsourced(spec, args, dialogue.context):
        if await dialogue.aside(GUESS, filled(text, name, args[name])) == "made_up":
            return [name]
    return []


async def _propose(step: Step, spec: ToolSpec, proposed: list[Record], dialogue: Dialogue) -> Calls:
    context = dialogue.context
    proposed = _not_yet_made(spec, proposed, context)
    if "tries" in step:
        return _tried(step, calls_of(spec.name, proposed))
    if not proposed:
        return dialogue.decline(step, "not needed", say.DONE_BEFORE)
    listed = records.listing(proposed[0], context)
    picked = [records.named(args, listed) for args in proposed]
    if listed and all(picked) and not records.are_told_apart(picked, listed, context):
        number = await dialogue.aside(NUMBER, step["step"])
        has_rivals = number == "singular" and records.rivals(picked[0], listed, context)
        if number == "plural":
            # It is asked about each record, since it overlooks some and takes others blindly.
            pairs = list(zip(proposed, picked, strict=True))
            others = [one for one in listed if one not in picked] * (len(listed) <= _MAX_RECORDS)
            pairs += [(records.redirected(*pairs[0], one), one) for one in others]
            proposed = [args for args, one in pairs if await _fits(step, one, dialogue)]
        elif len(picked) > 1 or has_rivals:
            return dialogue.wait(step, say.SEVERAL_FIT)
    if not proposed:
        return dialogue.decline(step, "not needed", say.NONE_FITS)
    return _tried(step, calls_of(spec.name, proposed))


async def _fits(step: Step, record: Record, dialogue: Dialogue) -> bool:
    wish = f"{step['step']} ({step['if']})" if step.get("timing") == "now" else step["step"]
    return await dialogue.aside(MATCH, pair(wish, record)) == "included"


def _tried(step: Step, calls: Calls) -> Calls:
    step["tries"] = [*step.get("tries", []), [call["id"] for call in calls]]
    return calls


def _made(ids: list[str], context: GuardContext) -> list[Call]:
    return [call for call in context.ledger.calls if call.result.tool_call_id in ids]


def _not_yet_made(spec: ToolSpec, proposed: list[Record], context: GuardContext) -> list[Record]:
    """A small model often does two steps at once, and then the second again."""
    policy, done = context.policy(spec.name), context.side_effects
    if policy.may_repeat:  # Only the step before, since this one may undo an older one.
        steps = [step["tries"] for step in context.memory["plan"] if "tries" in step]
        done = _made([one for tries in steps[-1:] for ids in tries for one in ids], context)
    succeeded = (call for call in done if call.tool == spec.name and call.succeeded)
    reached = {target for call in succeeded for target in policy.targets(call.args)}
    distinct = [args for index, args in enumerate(proposed) if args not in proposed[:index]]
    return [args for args in distinct if not reached or set(policy.targets(args)) - reached]
