"""Has a model write its answer, once no step is left."""

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from agent.guards import transcript
from agent.guards.base import Guidance
from agent.guards.checklist import items, rule
from agent.guards.coach import checks, looking, schemas
from agent.guards.coach.dialogue import Dialogue
from agent.guards.context import GuardContext
from agent.prompts import coach as say

_MAX_MESSAGES = 20


async def closing(dialogue: Dialogue) -> Guidance:
    context, question = dialogue.context, dialogue.memory.get("question")
    if not (context.ledger.calls or context.requirements):
        return Guidance(answer_prompt=_conversation(context))
    for item in items(context) if question else []:
        if item.state == "to do":
            rule(context, item.key, "waiting", say.AFTER_REPLY)
    undone = [item.requirement.step for item in items(context) if item.state != "done"]
    cue = say.ask(question) if question else say.answer(context.ledger.request, undone)
    answer = (await dialogue.ask(cue, schemas.answer()))["answer"]
    dialogue.forget()
    if not question and "figure" not in dialogue.memory:
        for figure in checks.unfounded({"answer": answer}, context)[:1]:
            dialogue.memory["figure"] = figure  # Once: by then it may have worked it out.
            if calls := await looking.work_out(say.IN_ITS_HEAD, dialogue):
                return Guidance(calls=calls)
    return Guidance(answer=answer)


def _conversation(context: GuardContext) -> list[BaseMessage]:
    """With no tool involved, the model talks best as it would by itself."""
    earlier = context.messages[: context.ledger.start][-_MAX_MESSAGES:]
    said = [m for m in earlier if m.type == "human" or (m.type == "ai" and not m.tool_calls)]
    texts = transcript.fitted([message.text for message in said], context.room // 4)
    turns = [
        HumanMessage(text) if message.type == "human" else AIMessage(text)
        for message, text in zip(said, texts, strict=True)
    ]
    request = HumanMessage(context.ledger.request)
    return [SystemMessage(checks.instructions(context)), *turns, request]
