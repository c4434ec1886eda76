"""A run's settings: one schema for `configurable`, `context`, Studio's form and `--set`."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from difflib import get_close_matches
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model, field_validator

from agent.models.reasoning import Reasoning
from agent.prompts.protocol import INSTRUCTIONS
from agent.protocol.response_format import format_of

GuardName = Literal["audit", "mail", "repeats", "coach"]

MAX_STEPS = 200


def _for(*nodes: str, **markers: str) -> dict[str, Any]:
    """The markers by which Studio places a setting beside its nodes."""
    return {"langgraph_nodes": list(nodes), **markers}


class Context(BaseModel):
    """Visible to every client and stored in checkpoints, so it holds no secret or address."""

    model_config = ConfigDict(extra="allow")  # For a user's tools, as `runtime.context`.

    model: str | None = Field(
        default=None,
        description="provider/name or a preset. Empty means the operator's default.",
        json_schema_extra=_for("model"),
    )
    system_prompt: str = Field(
        default=INSTRUCTIONS,
        description="The instructions. {tools} places the tool list, and {system_time} the time.",
        json_schema_extra=_for("model", langgraph_type="prompt"),
    )
    temperature: float | None = Field(
        default=None,
        ge=0,
        le=2,
        description="Empty means 0, or what a reasoning model needs.",
        json_schema_extra=_for("model"),
    )
    reasoning: Reasoning | None = Field(
        default=None,
        description="How much the model thinks before it replies. Empty leaves that to the agent.",
        json_schema_extra=_for("model"),
    )
    max_tokens: int | None = Field(
        default=None,
        ge=1,
        description="The limit of one reply, reasoning included.",
        json_schema_extra=_for("model"),
    )
    max_steps: int = Field(
        default=25,
        ge=1,
        le=MAX_STEPS,
        description="Model turns allowed for one request.",
        json_schema_extra=_for("model"),
    )
    tools: list[str] | None = Field(
        default=None,
        description="The tools on offer, by name or by a pattern such as get_*. Unset means all.",
        json_schema_extra=_for("model", "tools"),
    )
    tool_calling: Literal["auto", "native", "text", "json"] = Field(
        default="auto",
        description="How the model calls tools. auto picks by provider and model.",
        json_schema_extra=_for("model"),
    )
    guards: list[GuardName] = Field(
        default=list(get_args(GuardName)),
        description="The checks around the model. An empty list is the bare loop.",
        json_schema_extra=_for("model", "tools", "verify"),
    )
    guidance: Literal["auto", "always"] = Field(
        default="auto",
        description="Which models the coach leads. auto means small local ones.",
        json_schema_extra=_for("model"),
    )
    required_tools: list[str] = Field(
        default=[],
        description="Tools that must have succeeded before the run can end as done.",
        json_schema_extra=_for("verify"),
    )
    response_format: dict[str, Any] | None = Field(
        default=None,
        description="A JSON Schema. The answer must fit it, and is given as structured_response.",
        json_schema_extra=_for("model", "verify"),
    )
    helper_model: str | None = Field(
        default=None,
        description="Reads requests, summarises and redoes unreadable replies. Empty: the model.",
        json_schema_extra=_for("model", "tools"),
    )
    reasoner_model: str | None = Field(
        default=None,
        description="A reasoning model, offered as the tool deep_think.",
        json_schema_extra=_for("tools"),
    )
    fallback_model: str | None = Field(
        default=None,
        description="Takes over when the model has an outage. Empty means the operator's, if any.",
        json_schema_extra=_for("model"),
    )

    @property
    def models(self) -> list[str]:
        named = (self.model, self.helper_model, self.reasoner_model, self.fallback_model)
        return [name for name in named if name]

    @field_validator("tools", "guards", "required_tools", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("response_format", mode="wrap")
    @classmethod
    def _as_format(cls, value: Any, checked: Callable[[Any], Any]) -> Any:
        if not isinstance(value, type):  # In Python, a class will do.
            value = checked(json.loads(value) if isinstance(value, str) else value)
        if value is not None:
            format_of(value)
        return value

    def __getitem__(self, key: str) -> Any:
        """A tool that was written for `create_agent` may take its context for a dictionary."""
        return dict(self)[key]

    def get(self, key: str, default: Any = None) -> Any:
        return dict(self).get(key, default)

    @classmethod
    def of(cls, configurable: Mapping[str, Any], context: Any) -> Context:
        """`context` wins key by key: on some servers `configurable` keeps an old value."""
        if isinstance(context, Context):
            context = {key: getattr(context, key) for key in context.model_fields_set}
        stated = context.items() if isinstance(context, Mapping) else ()
        given = {**configurable, **{key: value for key, value in stated if value is not None}}
        try:
            return cls(**{k: given[k] for k in cls.model_fields if given.get(k) is not None})
        except ValidationError as error:
            problems = (f"{e['loc'][0]}={e['input']!r}: {e['msg']}" for e in error.errors())
            raise ValueError(f"Invalid setting {'; '.join(problems)}.") from None


def with_defaults(defaults: Mapping[str, Any]) -> type[Context]:
    """The schema for a graph with defaults of its own, so that Studio's form shows those."""
    if unknown := defaults.keys() - Context.model_fields.keys():
        raise ValueError(f"Unknown setting {min(unknown)!r}.")
    checked, fields = Context.of(defaults, None), dict[str, Any]()
    for key in checked.model_fields_set:
        field = copy(Context.model_fields[key])
        field.default = getattr(checked, key)
        fields[key] = field.annotation, field
    return create_model("Context", __base__=Context, **fields) if fields else Context


def parse_settings(pairs: Sequence[str]) -> dict[str, Any]:
    """Validated settings from KEY=VALUE strings."""
    given: dict[str, Any] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise ValueError(f"Write a setting as KEY=VALUE, not {pair!r}.")
        if key not in Context.model_fields:
            close = "".join(
                f" Did you mean {k}?" for k in get_close_matches(key, Context.model_fields, 1)
            )
            known = ", ".join(Context.model_fields)
            raise ValueError(f"Unknown setting {key!r}.{close} The settings are {known}.")
        given[key] = value
        if key in {"tools", "guards", "required_tools"} and value.startswith("["):
            given[key] = value.strip("[]")
            with suppress(ValueError):
                given[key] = json.loads(value)
    return Context.of(given, None).model_dump(exclude_unset=True)
