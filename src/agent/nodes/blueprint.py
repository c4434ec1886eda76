"""What a graph was built with, as against what a run may set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from agent.context import Context
from agent.guards import Guard
from agent.models.catalog import ModelSpec, resolve
from agent.protocol.response_format import ResponseFormat


@dataclass(frozen=True)
class Blueprint:
    guards: Sequence[Guard] = ()
    model: ModelSpec | None = None
    """The user's model object. The setting `model` takes its place."""
    response_format: ResponseFormat | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """For the settings."""
    closed_worlds: bool = False

    @cached_property
    def named_models(self) -> set[str]:
        """The operator chose these, so a server offers them."""
        return {resolve(name).id for name in Context.of(self.defaults, None).models}
