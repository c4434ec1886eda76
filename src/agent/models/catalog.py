"""From a model's name to everything needed to call it."""

import re
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from agent.environment import env, env_number
from agent.models.providers import (
    EMBEDDED_DEFAULT,
    PRESETS,
    PROVIDERS,
    RETIRED,
    SMALL_BILLIONS,
    TRAITS,
    Provider,
    Traits,
)
from agent.models.reasoning import REASONING_FIELDS, Reasoning
from agent.protocol.outcomes import Mode

ARTICLE_MODELS = list(PRESETS)[:6]

_HAS_RUNTIME = find_spec("mistralrs") is not None
_SIZE = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])\b", re.I)

parameter_counts: dict[tuple[str, str], int | None] = {}
"""What local servers have said of their models' sizes, by address."""


@dataclass(frozen=True)
class ModelSpec:
    provider: Provider
    name: str
    traits: Traits
    body: dict[str, Any]
    """Extra fields for each request."""
    successor: str | None
    reasoning: Reasoning | None = None

    def at(self, level: Reasoning | None) -> "ModelSpec":
        """This model, reasoning as much as asked or as nearly so as it can."""
        traits = self.traits
        if level is None and self.small and not self.provider.hosted and not traits.thinks:
            level = "off"  # On a CPU it would think for minutes, and then run out of tokens.
        if level is None or (level == "off" and traits.reasons == "never"):
            return self
        if traits.reasons == "never":
            raise ValueError(f"{self.id} does not reason. Leave out reasoning={level}.")
        if level == "off" and traits.reasons == "always":
            level = "low"
        if level != "off":
            traits = replace(traits, **traits.while_reasoning)
        body = self.body | REASONING_FIELDS[self.provider.name](level)
        return replace(self, traits=traits, body=body, reasoning=level)

    @property
    def thinks(self) -> bool:
        return self.traits.thinks or self.reasoning not in {None, "off"}

    @property
    def id(self) -> str:
        return f"{self.provider.name}/{self.name}"

    @property
    def price(self) -> tuple[float, float, float] | None:
        return self.traits.price

    @property
    def address(self) -> tuple[str, str]:
        return self.provider.base_url, self.id

    @property
    def small(self) -> bool:
        if count := parameter_counts.get(self.address):
            return round(count / 1e9) <= SMALL_BILLIONS
        size = _SIZE.search(self.name)
        return size is not None and (size[2] in "mM" or float(size[1]) <= SMALL_BILLIONS)

    @property
    def needs_guidance(self) -> bool:
        return self.provider.name == "embedded" or (self.small and not self.provider.hosted)

    @property
    def modes(self) -> tuple[Mode, ...]:
        modes = self.traits.modes or self.provider.modes
        return modes[modes.index("json") :] if self.small and "json" in modes else modes

    @property
    def context(self) -> int:
        return int(env_number("ANYREACT_CONTEXT_TOKENS", self.provider.context))

    @property
    def missing(self) -> str | None:
        """What the operator has yet to do before this model can be called."""
        provider = self.provider
        if provider.name == "embedded":
            advice = 'in a clone, run pip install ".[embedded]", or name another model with --model'
            return None if _HAS_RUNTIME else advice
        if provider.hosted and not provider.key:
            return f"set {provider.key_variable}"
        if not provider.base_url.startswith(("http://", "https://")):
            return f"set {provider.url_variable} to the server's address, as http://host:port/v1"
        return None


def default_model() -> str:
    keyed = (provider.default for provider in PROVIDERS.values() if provider.key)
    return env("ANYREACT_MODEL") or next(filter(None, keyed), f"embedded/{EMBEDDED_DEFAULT}")


def resolve(written: str) -> ModelSpec:
    return _resolve(written, date.today())


@lru_cache(maxsize=256)
def _resolve(written: str, today: date) -> ModelSpec:
    """`today` is for the cache, since models are retired by date."""
    written = written.strip()
    full_name, body = PRESETS.get(written.lower(), (written, {}))
    prefix, _, name = re.sub(r"^(\w+):", r"\1/", full_name).partition("/")
    provider = PROVIDERS.get(prefix.lower())
    if provider is None or not name:
        raise ValueError(_unknown(written, prefix, name))
    model_id = f"{provider.name}/{name}"
    traits = next((t for rule, t in TRAITS.items() if re.search(rule, model_id, re.I)), Traits())
    return ModelSpec(provider, name, traits, traits.body | body, _successor(model_id))


def _successor(model_id: str) -> str | None:
    for pattern, (end, successor) in RETIRED.items():
        if re.fullmatch(rf"{pattern}(-\d{{4}}-\d\d-\d\d)?", model_id):
            if end and date.today() > end:
                raise ValueError(f"{model_id} was retired on {end}. Use {successor}.")
            return successor
    return None


def _unknown(written: str, prefix: str, name: str) -> str:
    for provider in PROVIDERS:
        _successor(f"{provider}/{written}")  # A retired id deserves its own message.
    guesses = [f"{close}/{name}" for close in get_close_matches(prefix, PROVIDERS, 1) if name]
    guesses += get_close_matches(written, PRESETS, 1)
    hint = f" Did you mean {guesses[0]}?" if guesses else ""
    return (
        f"Unknown model {written!r}.{hint} Write provider/name with one of "
        f"{', '.join(PROVIDERS)}, or a preset from `anyreact models`."
    )
