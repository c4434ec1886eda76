"""The setting `response_format`: an answer stands only if it has that shape."""

from langchain_core.messages import HumanMessage, SystemMessage

from agent.guards import transcript
from agent.guards.base import Guard, Objection
from agent.guards.context import GuardContext
from agent.prompts import guards as words
from agent.prompts import protocol as say
from agent.protocol.outcomes import Fault
from agent.protocol.questions import with_schema
from agent.protocol.response_format import ResponseFormat


class Structured(Guard):
    name = "response_format"

    def __init__(self, shape: ResponseFormat) -> None:
        self._shape = shape

    async def on_answer(self, answer: str, context: GuardContext) -> Objection | None:
        try:
            self._shape.read(answer)
        except Fault as fault:
            return Objection(say.answer_with(self._shape.tool.name, str(fault)), "format", 2)
        return None


async def restated(answer: str, shape: ResponseFormat, context: GuardContext) -> str:
    """An answer that came as text, in its shape if the model can put it so."""
    if found := shape.found_in(answer):
        return found
    conversation = words.conversation(transcript.earlier_turns(context), context.ledger.request)
    question = HumanMessage(words.restatement(conversation, transcript.results(context), answer))
    prompt = with_schema([SystemMessage(say.RESTATE), question], shape.tool.parameters)
    reply = await context.ask(prompt, shape.tool.parameters)
    return answer if reply is None else shape.text_of(reply)
