"""Has a model settle the condition of a step."""

from agent.guards.coach import checks, looking, schemas
from agent.guards.coach.dialogue import Calls, Dialogue
from agent.prompts import coach as say

_MAX_LOOKS = 3


async def settle(condition: str, dialogue: Dialogue) -> Calls:
    """The look-ups that it still takes. With none, the verdict is in the guards' memory."""
    memory, context = dialogue.memory, dialogue.context
    verdicts = memory.setdefault("conditions", {})
    if condition in verdicts:
        return []
    memory["checked"] = memory.get("checked", 0) + 1
    if memory["checked"] <= _MAX_LOOKS:
        way_out = "enough" if context.ledger.calls else ""
        if calls := await looking.look(say.evidence(condition), dialogue, way_out):
            return calls
    tried = [*context.ledger.earlier_calls, *context.ledger.calls]
    if tried and not any(call.succeeded for call in tried):
        verdicts[condition] = [None, say.NOTHING_FOUND]
        return []
    cue = say.check(condition)
    if checks.figures(condition) and (seen := checks.figures_found(context)):
        figures = await dialogue.ask(say.compare(condition), schemas.comparison(seen))
        cue = f"{checks.relation(figures['found'], figures['limit'])} {cue}".strip()
    reply = await dialogue.ask(cue, schemas.choice([], ["yes", "no", "unknown"]))
    verdicts[condition] = [{"yes": True, "no": False}.get(reply["action"]), reply["thought"]]
    return []
