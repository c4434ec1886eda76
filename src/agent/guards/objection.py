"""Why a guard returns a call to the model in place of running it."""

from dataclasses import dataclass

from langchain_core.messages import ToolCall, ToolMessage

from agent.checklist.progress import Progress
from agent.prompts import guards as say
from agent.tools.running import not_run


@dataclass(frozen=True)
class Objection:
    fault: str
    """Its class, as evaluations count it."""
    reason: str
    topic: str = ""
    """Set for a doubt, which is raised once and then yields to the model."""

    def was_raised(self, progress: Progress) -> bool:
        return bool(self.topic) and any(
            c.details.get("topic") == self.topic for c in progress.calls
        )

    def observation(self, call: ToolCall) -> ToolMessage:
        message = not_run(call, say.RETURNED.format(reason=self.reason), "returned")
        message.artifact |= {"fault": self.fault, "topic": self.topic}
        return message
