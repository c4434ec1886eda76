"""The `mail` guard: a call goes back to the model if its tool's own check finds fault with it."""

from collections.abc import Sequence

from langchain_core.messages import ToolCall

from agent.guards.base import Guard, Objection
from agent.guards.context import GuardContext


class ToolChecks(Guard):
    name = "mail"

    async def on_call(
        self, call: ToolCall, before: Sequence[ToolCall], context: GuardContext
    ) -> Objection | None:
        check = context.policy(call["name"]).check
        problem = check(call["args"]) if check else None
        return Objection(problem, "bad_mail") if problem else None
