"""The settings `reasoning` and `max_tokens`, in each provider's own request fields."""

from collections.abc import Callable
from typing import Any, Literal

Reasoning = Literal["off", "low", "medium", "high"]
Fields = dict[str, Any]

THINKING_BUDGETS = {"low": 1024, "medium": 4096, "high": 16384}


def _effort(level: Reasoning) -> Fields:
    return {"reasoning_effort": "none" if level == "off" else level}


def _switch(level: Reasoning) -> Fields:
    if level == "off":
        return {"thinking": {"type": "disabled"}}
    return {"thinking": {"type": "enabled"}, "reasoning_effort": level}


def _deepseek(level: Reasoning) -> Fields:
    return _switch("high" if level == "medium" else level)  # It has no medium.


def _dashscope(level: Reasoning) -> Fields:
    if level == "off":
        return {"enable_thinking": False}
    return {"enable_thinking": True, "thinking_budget": THINKING_BUDGETS[level]}


def _template(level: Reasoning) -> Fields:
    """llama.cpp and vLLM hand these to the model's chat template, which takes what it knows."""
    effort = {} if level == "off" else _effort(level)
    return {"chat_template_kwargs": {"enable_thinking": level != "off", **effort}}


REASONING_FIELDS: dict[str, Callable[[Reasoning], Fields]] = {
    "deepseek": _deepseek,
    "openai": _effort,
    "ark": _switch,
    "openrouter": lambda level: {"reasoning": {"effort": _effort(level)["reasoning_effort"]}},
    "dashscope": _dashscope,
    "ollama": _effort,
    "custom": _template,
    "embedded": _template,
    "langchain": lambda level: {},
}


def limit_field(provider: str) -> str:
    """OpenAI's reasoning models reject `max_tokens`, and most other servers ignore its own name."""
    return "max_completion_tokens" if provider == "openai" else "max_tokens"
