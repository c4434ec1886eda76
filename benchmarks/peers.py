"""Runs the lab's tasks, tools and graders with other agents, and prints the comparison.

The model is served at CUSTOM_BASE_URL. The same command resumes, and without --agents it only
prints the table of what the folder holds.
"""

import argparse
import asyncio
import sys
from pathlib import Path

from peer_agents import PEERS, solver
from peer_agents.session import Rules

from agent.context import parse_settings
from agent.environment import env
from agent.evals.candidate import Candidate
from agent.evals.results import OUR_AGENT, Results, Row
from agent.evals.solvers import in_process
from agent.evals.statistics import Summary, summarise
from agent.evals.suites import load_suite
from agent.evals.sweep import Sweep
from agent.evals.version import agent_code

MAX_STEPS = 10
COLUMNS = [
    "Agent",
    "Model",
    "Passed",
    "Pass rate (95%)",
    "Unwanted effects",
    "False done",
    "Seconds per solved task",
    "Generated tokens per solved task",
    "Out of time",
    "Not scored",
]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", default="", help=f"any of {','.join([*PEERS, OUR_AGENT])}")
    parser.add_argument("--model", default="SmolLM3-3B", help="the model's name on the server")
    parser.add_argument("--suite", default="operations:dev", help="a name or a path")
    parser.add_argument("--tasks", default="", help="patterns of ids or kinds")
    parser.add_argument("--limit", type=int, help="only the first N tasks")
    parser.add_argument("--sample", type=int, help="only N tasks, drawn at random")
    parser.add_argument("--seed", type=int, default=0, help="decides the sample")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=300, help="seconds a trial")
    parser.add_argument("--max-tokens", type=int, default=512, help="the limit of a reply")
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--set", action="append", default=[], help=f"a setting of {OUR_AGENT}")
    parser.add_argument("--fresh", action="store_true", help="start these agents over")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    args.agents = args.agents.replace(",", " ").split()
    if unknown := set(args.agents) - {*PEERS, OUR_AGENT}:
        parser.error(f"unknown agent: {', '.join(unknown)}")
    if args.agents and not env("CUSTOM_BASE_URL"):
        parser.error("set CUSTOM_BASE_URL to the server's address")
    return args


def candidate(agent: str, args: argparse.Namespace) -> Candidate:
    name = args.model.removeprefix("custom/")
    model = f"custom/{name}"
    settings = {"temperature": 0, "reasoning": "off"}
    settings |= {"max_steps": MAX_STEPS, "max_tokens": args.max_tokens}
    if agent == OUR_AGENT:
        settings |= parse_settings(args.set)
        code, play = agent_code(), in_process(settings | {"model": model})
    else:
        key = env("CUSTOM_API_KEY") or "none"
        rules = Rules(name, env("CUSTOM_BASE_URL"), key, MAX_STEPS, args.max_tokens)
        code, play = PEERS[agent].code, solver(agent, rules)
    return Candidate(
        model, play, agent, settings, args.timeout, concurrency=args.concurrency, code=code
    )


def line(summary: Summary) -> list[object]:
    """Time and tokens are those of all trials, failed ones too, over the number that passed."""
    solved, trials = summary.count("passed"), len(summary.scored)
    low, high = summary.interval
    return [
        summary.rows[0].agent,
        summary.rows[0].model.removeprefix("custom/"),
        f"{solved}/{trials}",
        f"{summary.rate:.0%} ({low:.0%} to {high:.0%})",
        summary.count("unwanted_effects"),
        summary.count("false_done"),
        f"{summary.seconds_per_solved:,.0f}" if solved else "none solved",
        f"{summary.generated * trials / solved:,.0f}" if solved else "none solved",
        sum(row.transcript.last.status == "timeout" for row in summary.scored),
        summary.unscored.total(),
    ]


def print_table(rows: list[Row]) -> None:
    lines = [line(summary) for summary in summarise(rows) if summary.scored]
    for cells in [COLUMNS, ["---"] * len(COLUMNS), *lines]:
        print(f"| {' | '.join(map(str, cells))} |")


def report(candidate: Candidate, row: Row) -> None:
    """Names no task, since even an id can give a held-out task away."""
    print(candidate.agent, row.outcome, f"{row.transcript.seconds:.0f}s", file=sys.stderr)


def main() -> int:
    args = parse()
    suite = load_suite(args.suite)
    tasks = suite.pick(args.tasks.replace(",", " ").split(), args.limit, args.sample, args.seed)
    if args.agents:
        candidates = [candidate(agent, args) for agent in args.agents]
        with Results.locked(args.out) as results:
            sweep = Sweep(results, tasks, candidates, args.repeats, fresh=args.fresh)
            asyncio.run(sweep.run(on_row=report))
    by_id = {task.id: task for task in tasks}
    rows = [row.regraded(by_id[row.task]) for row in Results(args.out).rows if row.task in by_id]
    print_table(rows)
    return 0 if all(row.scored for row in rows) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ValueError as error:
        sys.exit(str(error))
