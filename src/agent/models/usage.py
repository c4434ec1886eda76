"""Counts the tokens and model calls of a turn."""

from typing import TypedDict

from langchain_core.messages.ai import UsageMetadata


class Usage(TypedDict):
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    reasoning_tokens: int
    """Part of `output_tokens`."""
    model_calls: int
    estimated: bool
    """Some of it is an estimate, because a server reported none or a stream was closed early."""


class Meter:
    def __init__(self, so_far: Usage | None = None) -> None:
        self.total = Usage(
            input_tokens=0,
            output_tokens=0,
            cached_tokens=0,
            reasoning_tokens=0,
            model_calls=0,
            estimated=False,
        )
        if so_far:
            self.total.update(so_far)

    def add(self, usage: UsageMetadata, estimated: bool) -> None:
        self.total["input_tokens"] += usage["input_tokens"]
        self.total["output_tokens"] += usage["output_tokens"]
        self.total["cached_tokens"] += usage.get("input_token_details", {}).get("cache_read") or 0
        self.total["reasoning_tokens"] += (
            usage.get("output_token_details", {}).get("reasoning") or 0
        )
        self.total["model_calls"] += 1
        self.total["estimated"] |= estimated
