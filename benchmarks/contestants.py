"""anyreact or a peer as one of the lab's candidates, on the model at CUSTOM_BASE_URL."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from peer_agents import PEERS, solver
from peer_agents.session import Rules

from agent.environment import env
from agent.evals.candidate import Candidate
from agent.evals.results import OUR_AGENT, Row
from agent.evals.selection import stand_in_for
from agent.evals.solvers import in_process
from agent.evals.statistics import Summary
from agent.evals.version import agent_code

MAX_STEPS = 10


def contestant(agent: str, model: str, settings: dict[str, Any], **options: Any) -> Candidate:
    """Of the settings, a peer takes `temperature`, `reasoning` and `max_tokens`."""
    if not (url := env("CUSTOM_BASE_URL")):
        raise ValueError("Set CUSTOM_BASE_URL to the server's address.")
    name, settings = model.removeprefix("custom/"), {"max_steps": MAX_STEPS} | settings
    if agent == OUR_AGENT:
        options["stand_in"] = stand_in_for(settings, f"custom/{name}", has_its_tools=True)
        code, play = agent_code(), in_process(settings | {"model": f"custom/{name}"})
    else:
        rules = Rules(name, url, env("CUSTOM_API_KEY") or "none", **settings)
        code, play = PEERS[agent].code, solver(agent, rules)
    return Candidate(f"custom/{name}", play, agent, settings, code=code, **options)


def report(candidate: Candidate, row: Row) -> None:
    """Names no task, since even an id can give a held-out task away."""
    print(candidate.agent, row.outcome, f"{row.transcript.seconds:.0f}s", file=sys.stderr)


def busy_seconds(rows: list[Row]) -> float:
    """The time for which any of the trials ran, so that trials side by side share theirs."""
    ends = [(datetime.fromisoformat(row.finished).timestamp(), row) for row in rows]
    total = reached = 0.0
    for start, end in sorted((end - row.transcript.seconds, end) for end, row in ends):
        total += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return total


def passes(summary: Summary) -> list[str]:
    low, high = summary.interval
    count = f"{summary.count('passed')}/{len(summary.scored)}"
    return [count, f"{summary.rate:.0%} ({low:.0%} to {high:.0%})"]


def print_table(columns: Sequence[str], lines: Iterable[Sequence[object]]) -> None:
    for cells in [columns, ["---"] * len(columns), *lines]:
        print(f"| {' | '.join(map(str, cells))} |")
