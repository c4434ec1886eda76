"""From a model's name to everything needed to call it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from difflib import get_close_matches
from functools import cache, lru_cache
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
    providers,
)
from agent.models.reasoning import REASONING_FIELDS, Reasoning
from agent.protocol.outcomes import Mode

ARTICLE_MODELS = list(PRESETS)[:6]

# As LangChain's `init_chat_model` names them.
_ALIASES = {"google_genai": "google", "azure_openai": "azure", "bedrock_converse": "bedrock"}
# In a name, "1m" is a context of a million tokens, and "135m" a size.
_SIZE = re.compile(r"(?<![a-z\d.])(?:e?(\d+(?:\.\d+)?)b|\d{3}m)\b", re.I)


@dataclass(frozen=True)
class Facts:
    """What a server has said of its model."""

    parameters: int | None = None
    context: int | None = None
    takes_tools: bool = True
    takes_budget: bool = False
    """It ends the model's thinking after a stated number of tokens, and lets it reply."""


known_facts: dict[tuple[str, str], Facts] = {}


@dataclass(frozen=True)
class ModelSpec:
    provider: Provider
    name: str
    traits: Traits
    body: dict[str, Any]
    """Extra fields for each request."""
    successor: str | None
    reasoning: Reasoning | None = None
    client: Any = field(default=None, repr=False, compare=False)
    """The user's own LangChain model, if it was not named."""

    def at(self, level: Reasoning | None) -> ModelSpec:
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
        body = self.body | REASONING_FIELDS[self.provider.dialect or self.provider.name](level)
        return replace(self, traits=traits, body=body, reasoning=level)

    @property
    def thinks(self) -> bool:
        return self.traits.thinks or self.reasoning not in {None, "off"}

    @property
    def id(self) -> str:
        return f"{self.provider.name}/{self.name}"

    @property
    def price(self) -> tuple[float, float, float] | None:
        if not (given := self.provider.setting("PRICES")):
            return self.traits.price
        with suppress(ValueError):
            read, cached, written = map(float, given.split(","))
            return read, cached, written
        raise ValueError(
            f"{self.provider.variable('PRICES')} must be three numbers with commas between them: "
            "the dollars for a million input, cached and output tokens."
        )

    @property
    def fields(self) -> dict[str, Any]:
        """What each request holds besides the conversation, the operator's additions included."""
        with suppress(ValueError):
            if isinstance(given := json.loads(self.provider.setting("EXTRA_BODY") or "{}"), dict):
                return given | self.body
        raise ValueError(f"{self.provider.variable('EXTRA_BODY')} must be a JSON object.")

    @property
    def facts(self) -> Facts:
        return known_facts.get(self.address) or Facts()

    @property
    def address(self) -> tuple[str, str]:
        return self.provider.base_url, self.id

    @property
    def small(self) -> bool:
        if count := self.facts.parameters:
            return round(count / 1e9) <= SMALL_BILLIONS
        size = _SIZE.search(self.name)
        return size is not None and float(size[1] or 0) <= SMALL_BILLIONS

    @property
    def needs_guidance(self) -> bool:
        return self.provider.name == "embedded" or (self.small and not self.provider.hosted)

    @property
    def modes(self) -> tuple[Mode, ...]:
        modes = self.traits.modes or self.provider.modes
        is_unfit = (self.small and "json" in modes) or not self.facts.takes_tools
        return modes[1:] if is_unfit and modes[0] == "native" and modes[1:] else modes

    @property
    def context(self) -> int:
        own = self.provider.variable("CONTEXT_TOKENS")
        stated = own if self.provider.setting("CONTEXT_TOKENS") else "ANYREACT_CONTEXT_TOKENS"
        return int(env_number(stated, self.facts.context or self.provider.context))

    @property
    def missing(self) -> str | None:
        """What the operator has yet to do before this model can be called."""
        provider = self.provider
        if self.client:
            return None
        if provider.name == "embedded":
            advice = 'in a clone, run pip install ".[embedded]", or name another model with --model'
            return None if _is_installed("mistralrs") else advice
        if provider.package and not _is_installed(package := provider.package.partition(":")[0]):
            return f"install {package.replace('_', '-')}, which the extra [{provider.name}] holds"
        if provider.name == "bedrock":  # AWS has many ways to a credential, and its SDK knows them.
            has_region = env("AWS_REGION") or env("AWS_DEFAULT_REGION") or env("AWS_PROFILE")
            return None if has_region else "set AWS_REGION"
        if provider.hosted and not provider.key:
            return f"set {provider.key_variable}"
        if provider.package and provider.name != "azure":
            return None
        if not provider.base_url.startswith(("http://", "https://")):
            return f"set {provider.url_variable} to the server's address, as http://host:port/v1"
        return None


@cache
def _is_installed(module: str) -> bool:
    return find_spec(module) is not None


def default_model() -> str:
    keyed = (provider.default for provider in PROVIDERS.values() if provider.key)
    return env("ANYREACT_MODEL") or next(filter(None, keyed), f"embedded/{EMBEDDED_DEFAULT}")


def resolve(written: str) -> ModelSpec:
    return _resolve(written, date.today(), env("ANYREACT_SERVERS"))


@lru_cache(maxsize=256)
def _resolve(written: str, today: date, servers: str) -> ModelSpec:
    """`today` and `servers` are for the cache, since the outcome depends on them."""
    written = written.strip()
    full_name, body = PRESETS.get(written.lower(), (written, {}))
    prefix, _, name = re.sub(r"^(\w+):", r"\1/", full_name).partition("/")
    provider = providers().get(_ALIASES.get(prefix.lower(), prefix.lower()))
    if provider is None or not name:
        raise ValueError(_unknown(written, prefix, name))
    model_id = f"{provider.name}/{name}"
    traits = traits_of(model_id)
    return ModelSpec(provider, name, traits, traits.body | body, _successor(model_id))


def traits_of(model_id: str) -> Traits:
    return next((t for rule, t in TRAITS.items() if re.search(rule, model_id, re.I)), Traits())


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
    guesses = [f"{close}/{name}" for close in get_close_matches(prefix, providers(), 1) if name]
    guesses += get_close_matches(written, PRESETS, 1)
    hint = f" Did you mean {guesses[0]}?" if guesses else ""
    return (
        f"Unknown model {written!r}.{hint} Write provider/name with one of "
        f"{', '.join(providers())}, or a preset from `anyreact models`."
    )
