"""One column of the results: an agent on a model, and how a trial of it is played."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from agent.evals.results import OUR_AGENT, Row
from agent.evals.task import TaskInput
from agent.evals.transcript import Transcript, Usage
from agent.evals.version import agent_code

Solver = Callable[[TaskInput, Transcript], Awaitable[None]]
"""Fills in the transcript as it goes, so that a trial cut short still shows what it did."""


@dataclass(frozen=True)
class Candidate:
    model: str
    play: Solver
    agent: str = OUR_AGENT
    settings: dict[str, Any] = field(default_factory=dict)
    timeout: float = 300
    provider: str = ""
    """Candidates with one provider take turns, so that its limit holds across them."""
    concurrency: int = 1
    price: tuple[float, float, float] | None = None
    warm_up: Callable[[], Awaitable[None]] | None = None
    code: str = field(default_factory=agent_code)
    """Names the agent's code. Trials of other code do not count."""

    @property
    def name(self) -> str:
        return self.model if self.agent == OUR_AGENT else f"{self.agent} on {self.model}"

    @property
    def conditions(self) -> dict[str, Any]:
        return {**self.settings, "timeout": self.timeout}

    def made(self, row: Row) -> bool:
        return (row.agent, row.model) == (self.agent, self.model)

    def cost(self, usage: Usage) -> float | None:
        if self.price is None:
            return None
        tokens = (
            usage.input_tokens - usage.cached_tokens,
            usage.cached_tokens,
            usage.output_tokens,
        )
        return sum(count * rate for count, rate in zip(tokens, self.price, strict=True)) / 1e6

    async def trial(self, scene: TaskInput) -> Transcript:
        transcript, start = Transcript(), time.monotonic()
        crash = None
        try:
            async with asyncio.timeout(self.timeout) as limit:
                await self.play(scene, transcript)
        except Exception as error:
            crash = None if limit.expired() else f"{type(error).__name__}: {error}"
        if not transcript.turns:
            transcript.begin(scene.request[0])
        if crash:
            transcript.last.status, transcript.last.error = "crash", crash
        transcript.seconds = round(time.monotonic() - start, 3)
        return transcript
