"""What a guard can see of a run, and how it asks the model a question of its own."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from langchain_core.messages import AnyMessage, BaseMessage

from agent.guards.requirements import Requirement
from agent.ledger import Call, Ledger
from agent.protocol.toolspec import Schema, ToolSpec
from agent.tools.policy import ToolPolicy
from agent.words import is_chinese

Ask = Callable[[Sequence[BaseMessage], Schema], Awaitable[dict[str, Any] | None]]
"""A side question. The reply fits the schema, or is None because it was unusable."""

_SAFE = ToolPolicy()


@dataclass
class GuardContext:
    messages: Sequence[AnyMessage]
    tools: Mapping[str, ToolSpec]
    """Those on offer."""
    policies: Mapping[str, ToolPolicy]
    instructions: str
    ask: Ask
    """Puts a question to the model that steers."""
    memory: dict[str, Any] = field(default_factory=dict)
    """JSON that guards keep for the rest of the request. What `on_call` writes is not kept."""
    required_tools: Sequence[str] = ()
    is_guided: bool = False
    """The coach leads the model."""
    room: int = 32_000
    """The tokens that a question may take."""

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.messages)

    def after(self, results: Sequence[AnyMessage]) -> GuardContext:
        return replace(self, messages=[*self.messages, *results])

    def policy(self, tool: str) -> ToolPolicy:
        return self.policies.get(tool, _SAFE)

    @cached_property
    def actions(self) -> dict[str, ToolSpec]:
        """The tools on offer that can change something."""
        return {name: spec for name, spec in self.tools.items() if not self.policy(name).read_only}

    @cached_property
    def side_effects(self) -> list[Call]:
        """This request's state-changing calls, but for those that a guard sent back."""
        calls = (call for call in self.ledger.calls if call.outcome != "returned")
        return [call for call in calls if not self.policy(call.tool).read_only]

    @property
    def requirements(self) -> list[Requirement] | None:
        """None until a model has stated them, and when its statement was unusable."""
        stated = self.memory.get("requirements")
        return None if stated is None else [Requirement(**one) for one in stated]

    @cached_property
    def written(self) -> str:
        """All that people wrote, as against tools and the model."""
        theirs = [m.text for m in self.messages if m.type in {"human", "system"}]
        return "\n".join([self.instructions, *theirs])

    @cached_property
    def chinese(self) -> bool:
        return is_chinese(self.ledger.request[:2000])
