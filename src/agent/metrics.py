"""A served run's metrics and its one log line. Neither holds any text of a user's."""

import json
import logging
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from agent.events import GuardEvent
from agent.models.catalog import ModelSpec
from agent.models.usage import Usage

_log = logging.getLogger("anyreact.runs")
_KINDS = ("input", "cached", "output", "reasoning")
_BUCKETS = (0.25, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600)
_MAX_MODELS, _MAX_OPEN = 50, 10_000

_models: set[str] = set()
_open: dict[str, Tally] = {}


@cache
def meters() -> dict[str, Any]:
    from prometheus_client import Counter, Histogram  # Only a server needs it.

    counters = {
        "runs": ("Runs that have ended or paused.", ["status", "error", "model"]),
        "tokens": ("Input includes cached, and output reasoning.", ["kind", "model"]),
        "cost_dollars": ("For the models with a price.", ["model"]),
        "guard_decisions": ("What the guards did.", ["guard", "action"]),
        "side_effects": ("State-changing calls.", ["tool", "outcome"]),
    }
    made: dict[str, Any] = {n: Counter(f"anyreact_{n}", *given) for n, given in counters.items()}
    seconds = Histogram("anyreact_run_seconds", "A run's time.", ["model"], buckets=_BUCKETS)
    return made | {"seconds": seconds}


@dataclass
class Tally:
    run: str
    started: float = field(default_factory=time.monotonic)
    model: str = ""
    cost: float = 0
    tokens: Counter[str] = field(default_factory=Counter)
    decisions: Counter[tuple[str, str]] = field(default_factory=Counter)
    effects: Counter[tuple[str, str]] = field(default_factory=Counter)

    def decided(self, event: GuardEvent) -> None:
        self.decisions[event.guard, event.action] += 1

    def spent(self, spec: ModelSpec, before: Usage | None, after: Usage) -> int:
        """The tokens between the two counts."""
        if len(_models) < _MAX_MODELS:  # A client may choose the name, and each is a time series.
            _models.add(spec.id)
        self.model = spec.id if spec.id in _models else "other"
        old: Any = before or {}
        now: Any = after
        new = {kind: now[f"{kind}_tokens"] - old.get(f"{kind}_tokens", 0) for kind in _KINDS}
        self.tokens.update(new)
        read, cached, written = spec.price or (0, 0, 0)
        fresh = new["input"] - new["cached"]
        self.cost += (fresh * read + new["cached"] * cached + new["output"] * written) / 1e6
        return int(new["input"] + new["output"])

    def close(self, status: str, error: str | None, **names: str | None) -> None:
        _open.pop(self.run, None)
        seconds, made = time.monotonic() - self.started, meters()
        made["runs"].labels(status, error or "", self.model).inc()
        made["seconds"].labels(self.model).observe(seconds)
        made["cost_dollars"].labels(self.model).inc(max(self.cost, 0))
        for kind, count in (+self.tokens).items():
            made["tokens"].labels(kind, self.model).inc(count)
        for name, counts in (("guard_decisions", self.decisions), ("side_effects", self.effects)):
            for labels, count in counts.items():
                made[name].labels(*labels).inc(count)
        line = {"event": "anyreact_run", "run": self.run, **names, "status": status, "error": error}
        line_of = {
            "model": self.model,
            "seconds": round(seconds, 3),
            "tokens": self.tokens,
            "cost": round(self.cost, 6),
            "guards": {" ".join(key): count for key, count in self.decisions.items()},
            "side_effects": {" ".join(key): count for key, count in self.effects.items()},
        }
        _log.info("%s", json.dumps(line | line_of))


def tally_of(run: str) -> Tally:
    if run not in _open:
        if len(_open) >= _MAX_OPEN:  # A run that is cancelled between two nodes never closes.
            del _open[next(iter(_open))]
        _open[run] = Tally(run)
    return _open[run]
