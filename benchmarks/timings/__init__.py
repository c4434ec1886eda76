"""Each timing yields rows that set our figure beside another one from the same run."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    other: float
    against: str
    unit: str = "s"
    target: float | None = None
    """The highest ratio that counts as met."""


def alternating(
    *works: Callable[[], object], rounds: int = 5, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Each work's median time. They take turns, so that noise hits all alike, after a warm-up."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, taken in zip(works, times, strict=True):
            start = clock()
            work()
            taken.append(clock() - start)
    return [median(taken[1:]) for taken in times]
