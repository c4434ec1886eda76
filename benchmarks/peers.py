"""Runs the lab's tasks, tools and graders with other agents, and prints the comparison.

The model is served at CUSTOM_BASE_URL. The same command resumes, and without --agents it only
prints the table of what the folder holds.
"""

import argparse
import asyncio
import sys
from pathlib import Path

from contestants import busy_seconds, contestant, passes, print_table, report
from peer_agents import PEERS

from agent.context import parse_settings
from agent.evals.candidate import Candidate
from agent.evals.results import OUR_AGENT, Results
from agent.evals.statistics import Summary, summarise
from agent.evals.suites import load_suite
from agent.evals.sweep import Sweep

COLUMNS = [
    "Agent",
    "Model",
    "Passed",
    "Pass rate (95%)",
    "Unwanted effects",
    "False done",
    "Seconds per solved task",
    "Generated tokens per solved task",
    "Prompt tokens from the cache",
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
    return args


def candidate(agent: str, args: argparse.Namespace) -> Candidate:
    settings = {"temperature": 0, "reasoning": "off", "max_tokens": args.max_tokens}
    settings |= parse_settings(args.set) if agent == OUR_AGENT else {}
    options = {"timeout": args.timeout, "concurrency": args.concurrency}
    return contestant(agent, args.model, settings, **options)


def line(summary: Summary) -> list[object]:
    """Time and tokens are those of all trials, failed ones too, over the number that passed."""
    solved, trials = summary.count("passed"), len(summary.scored)
    usages = [row.transcript.usage for row in summary.scored]
    read = sum(usage.input_tokens for usage in usages)
    return [
        summary.rows[0].agent,
        summary.rows[0].model.removeprefix("custom/"),
        *passes(summary),
        summary.count("unwanted_effects"),
        summary.count("false_done"),
        f"{busy_seconds(summary.scored) / solved:,.0f}" if solved else "none solved",
        f"{summary.generated * trials / solved:,.0f}" if solved else "none solved",
        f"{sum(usage.cached_tokens for usage in usages) / max(read, 1):.0%}",
        sum(row.transcript.last.status == "timeout" for row in summary.scored),
        summary.unscored.total(),
    ]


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
    print_table(COLUMNS, [line(summary) for summary in summarise(rows) if summary.scored])
    return 0 if all(row.scored for row in rows) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ValueError as error:
        sys.exit(str(error))
