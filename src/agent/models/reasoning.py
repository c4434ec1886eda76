"""The settings `reasoning` and `max_tokens`, in each provider's own request fields."""

from collections.abc import Callable
from typing import Any, Literal

Reasoning = Literal["off", "low", "medium", "high"]
Fields = dict[str, Any]

THINKING_BUDGETS = {"low": 1024, "medium": 4096, "high": 16384}
REPLY_TOKENS = 512
# A request takes many side questions, and a small model reads it worse after long thought.
_SIDE_SHARE = 8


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


def budget_fields(level: Reasoning | None, limit: int | None, is_side: bool) -> Fields:
    """For llama.cpp. Thinking that ran to the limit would leave no step to take."""
    room = limit and limit - min(REPLY_TOKENS, limit // 2)
    allowed = THINKING_BUDGETS.get(level or "", 0) // (_SIDE_SHARE if is_side else 1)
    budgets = list(filter(None, [allowed, room]))
    return {"reasoning_budget_tokens": min(budgets)} if budgets else {}


def limit_field(provider: str) -> str:
    """OpenAI's reasoning models reject `max_tokens`, and most other servers ignore its own name."""
    return "max_completion_tokens" if provider == "openai" else "max_tokens"
