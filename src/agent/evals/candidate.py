"""One column of the results: an agent on a model, and how a trial of it is played."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from agent.environment import without_secrets
from agent.evals.grading.verdict import Verdict
from agent.evals.results import OUR_AGENT, Row
from agent.evals.task import Task, TaskInput
from agent.evals.transcript import Price, Transcript, Usage
from agent.evals.version import agent_code

Solver = Callable[[TaskInput, Transcript], Awaitable[None]]
"""Fills in the transcript as it goes, so that a trial cut short still shows what it did."""


@dataclass(frozen=True)
class StandIn:
    """The default graph, set up as a candidate's harness is."""

    play: Solver
    harness: str
    """Equal for two candidates if the harness would treat their models alike."""
    has_its_tools: bool = True
    """False if the candidate has other tools than the default graph, which a control lacks."""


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
    price: Price | None = None
    warm_up: Callable[[], Awaitable[None]] | None = None
    code: str = field(default_factory=agent_code)
    """Names the agent's code. Trials of other code do not count."""
    variant: str = ""
    stand_in: StandIn | None = None
    """How the controls are run in its place, if they are."""

    @property
    def name(self) -> str:
        name = self.model if self.agent == OUR_AGENT else f"{self.agent} on {self.model}"
        return f"{name} ({self.variant})" if self.variant else name

    @property
    def conditions(self) -> dict[str, Any]:
        return {**self.settings, "timeout": self.timeout}

    def made(self, row: Row) -> bool:
        return (row.agent, row.model, row.variant) == (self.agent, self.model, self.variant)

    def cost(self, usage: Usage) -> float | None:
        return usage.cost(self.price) if self.price else None

    def row(self, task: Task, transcript: Transcript, verdict: Verdict, **rest: Any) -> Row:
        return Row(
            **dict(verdict),
            agent=self.agent,
            model=self.model,
            variant=self.variant,
            code=self.code,
            task=task.id,
            settings=self.conditions,
            scene=task.scene.digest,
            finished=datetime.now(UTC).isoformat(timespec="seconds"),
            transcript=transcript,
            **rest,
        )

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
            transcript.last.status, transcript.last.error = "crash", without_secrets(crash)
        transcript.seconds = round(time.monotonic() - start, 3)
        return transcript
