"""LangChain's chat models: one that the user hands over, or one built for a provider's name."""

from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from typing import Any
from urllib.parse import parse_qs, urlsplit

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable

from agent.environment import env
from agent.models.catalog import ModelSpec, traits_of
from agent.models.providers import ALL_MODES, PROVIDERS, Provider
from agent.models.reasoning import THINKING_BUDGETS, Reasoning
from agent.protocol.model import ReActModel
from agent.protocol.outcomes import Mode

ChatModel = Runnable[Any, Any]

_AZURE_VERSION = "2025-04-01-preview"
_UNKNOWN_CONTEXT = 1_000_000  # So that nothing is cut until the server refuses it.


def spec_of(model: ChatModel) -> ModelSpec:
    if isinstance(model, ReActModel):
        inner = spec_of(model.model)
        traits = replace(inner.traits, modes=(model.tool_calling,), thinks=model.thinks)
        return replace(inner, traits=traits)
    if not isinstance(model, Runnable):
        raise TypeError(f"model takes a name or a LangChain chat model, not {model!r:.80}.")
    core: Any = getattr(model, "bound", model)
    name = _first(core, "model_name", "model", "model_id", "deployment_name") or type(core).__name__
    package = type(core).__module__.partition(".")[0]
    maker = package.removeprefix("langchain_") if package.startswith("langchain_") else "langchain"
    url = _first(core, "api_base", "openai_api_base")
    is_own_server = bool(url) and not any(
        known.hosted and urlsplit(known.url).netloc == urlsplit(url).netloc
        for known in PROVIDERS.values()
    )
    key = getattr(core, "openai_api_key", None)
    modes: tuple[Mode, ...] = ALL_MODES if is_own_server else ("native", "text")
    lacks_tools = getattr(type(core), "bind_tools", None) is BaseChatModel.bind_tools
    provider = Provider(
        maker,
        url,
        hosted=not is_own_server,
        modes=modes[1:] if lacks_tools or profile(core).get("tool_calling") is False else modes,
        context=profile(core).get("max_input_tokens") or _UNKNOWN_CONTEXT,
        max_tools=PROVIDERS[maker].max_tools if maker in PROVIDERS and not is_own_server else None,
        dialect="custom" if is_own_server else "langchain",
        variables=("the model's key", "the model's address"),
        given_key=key.get_secret_value() if key and hasattr(key, "get_secret_value") else "",
    )
    traits = replace(traits_of(f"{maker}/{name}"), body={}, while_reasoning={})
    body = dict(getattr(core, "extra_body", None) or {}) if is_own_server else {}
    return ModelSpec(provider, name, traits, body, None, client=model)


def _first(model: Any, *names: str) -> str:
    return next((v for name in names if isinstance(v := getattr(model, name, None), str) and v), "")


def profile(model: ChatModel) -> dict[str, Any]:
    return dict(getattr(model, "profile", None) or {})


def built(spec: ModelSpec, silence: float) -> BaseChatModel:
    provider = spec.provider
    return _built(provider, spec.name, provider.key, provider.base_url, silence)


@lru_cache(maxsize=64)
def _built(provider: Provider, name: str, key: str, url: str, silence: float) -> BaseChatModel:
    module, _, kind = provider.package.partition(":")
    settings: dict[str, Any] = {"model": name, "timeout": silence, "streaming": True}
    settings |= {"api_key": key} if key else {}
    settings |= {"base_url": url} if url else {}
    # The gateway does the retrying. Google and Bedrock count the first try among the retries.
    match provider.name:
        case "azure":
            del settings["base_url"]
            settings |= _azure(url) | {"max_retries": 0, "stream_usage": True}
            settings |= {"azure_deployment": name, "use_responses_api": False}
        case "google":
            settings |= {"max_retries": 1, "temperature": None}
        case "bedrock":
            settings.pop("api_key", None)  # Its SDK finds the credentials.
            settings |= {"max_retries": 0, "timeout": int(silence) or 1}
        case _:
            settings |= {"max_retries": 0}
    model: BaseChatModel = getattr(import_module(module), kind)(**settings)
    return model


def _azure(url: str) -> dict[str, Any]:
    """The portal shows a whole deployment's URL, and that is what people paste."""
    parts = urlsplit(url)
    stated = parse_qs(parts.query).get("api-version", [""])[0]
    return {
        "azure_endpoint": f"{parts.scheme}://{parts.netloc}{parts.path.partition('/openai')[0]}",
        "api_version": stated or env("OPENAI_API_VERSION") or _AZURE_VERSION,
    }


def call_options(
    model: ChatModel, temperature: float | None, limit: int | None, level: Reasoning | None
) -> dict[str, Any]:
    """The run's settings as keyword arguments. What is unset stays as the model has it."""
    fields = getattr(type(getattr(model, "bound", model)), "model_fields", {})
    known = profile(model)
    levels = known.get("reasoning_effort_levels") or []
    options: dict[str, Any] = {
        "temperature": temperature if known.get("temperature", True) else None,
        "max_output_tokens" if "max_output_tokens" in fields else "max_tokens": limit,
    }
    if level == "off":
        options["reasoning_effort"] = next(iter(levels), None)
    elif level and "thinking" in fields and not levels:
        options["thinking"] = {"type": "enabled", "budget_tokens": THINKING_BUDGETS[level]}
        options["temperature"] = None
    elif level:
        options["reasoning_effort"] = level
    return {key: value for key, value in options.items() if value is not None}
