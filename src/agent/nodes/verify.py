"""The verify node: the draft becomes the answer, or the model is reminded and gets another turn."""

from typing import Any

from langchain_core.messages import AIMessage

from agent.nodes.history import with_note
from agent.nodes.node_context import NodeContext


async def verify(run: NodeContext) -> dict[str, Any]:
    draft = AIMessage.model_validate(run.state["draft"])
    has_steps_left = run.state.get("steps", 0) < run.max_steps
    ending = await run.guards.verify(draft.text, has_steps_left)
    update = run.progress() | {"draft": None}
    if isinstance(ending, str):
        # The held-back answer stays out of the thread: it may claim what never happened.
        return update | {"notes": with_note(run.state, ending)}
    if ending.text != draft.text:
        # A new message, without the reasoning behind words that the user is not to see.
        draft = AIMessage(ending.text, usage_metadata=draft.usage_metadata)
    elif run.response_format:
        update["structured_response"] = run.response_format.read(draft.text)
    return update | {"messages": [draft], "status": ending.status}
