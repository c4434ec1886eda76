"""What a graph was built with, as against what a run may set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from agent.guards import Guard
from agent.models.catalog import ModelSpec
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
