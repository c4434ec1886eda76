"""The article's experiment on one model, with its thinking off and on.

The model is served at CUSTOM_BASE_URL. The same command resumes, and with a LangSmith key each
arrangement becomes an experiment there.
"""

import argparse
import asyncio
import sys
from pathlib import Path
from typing import Any, NamedTuple

from contestants import busy_seconds, contestant, passes, print_table, report
from langsmith import Client

from agent.evals import langsmith_sync
from agent.evals.control_sweep import run_controls
from agent.evals.grading import fault_kinds
from agent.evals.grading.verdict import FAILURES
from agent.evals.results import OUR_AGENT, Results, Row
from agent.evals.statistics import Summary
from agent.evals.suites import load_suite
from agent.evals.sweep import Sweep
from agent.evals.task import Task

ARTICLES_FAILURES = list(FAILURES)[:4]
COLUMNS = [
    *("Arrangement", "Passed", "Pass rate (95%)", "Best control"),
    *(FAILURES[kind] for kind in ARTICLES_FAILURES),
    *("Unwanted effects", "Seconds a trial", "Generated tokens a trial"),
]


class Arrangement(NamedTuple):
    agent: str
    variant: str
    settings: dict[str, Any]

    @property
    def name(self) -> str:
        return f"{self.agent}, {self.variant}"

    def among(self, rows: list[Row]) -> list[Row]:
        return [row for row in rows if (row.agent, row.variant) == (self.agent, self.variant)]


class Part(NamedTuple):
    suite: str
    sample: int | None
    repeats: int
    arrangements: list[Arrangement]


def parts(model: str, temperature: float) -> list[Part]:
    off = {"reasoning": "off", "max_tokens": 512, "temperature": temperature}
    on = {"reasoning": "low", "max_tokens": 4096, "temperature": temperature}
    # Each with the product's own temperature and limits, as a user would run it.
    advised = {"reasoning": "off", "reasoner_model": f"custom/{model.removeprefix('custom/')}"}
    nezha = [
        Arrangement("article-loop", "thinking off", off),
        Arrangement("article-loop", "thinking on", on),
        Arrangement(OUR_AGENT, "thinking off", off),
        Arrangement(OUR_AGENT, "thinking on", on),
    ]
    operations = [
        Arrangement(OUR_AGENT, "thinking off", {"reasoning": "off"}),
        Arrangement(OUR_AGENT, "thinking on", {"reasoning": "low"}),
        Arrangement(OUR_AGENT, "thinking off with deep_think", advised),
    ]
    return [Part("nezha", None, 3, nezha), Part("operations:test", 20, 1, operations)]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="SmolLM3-3B", help="the model's name on the server")
    parser.add_argument("--temperature", type=float, default=0.6, help="its makers' advice")
    parser.add_argument("--only", default="", help="run those whose 'suite: name' holds this")
    parser.add_argument("--timeout", type=float, default=10_000, help="seconds a trial")
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--out", type=Path, required=True)
    return parser.parse_args()


def run(part: Part, tasks: list[Task], folder: Path, args: argparse.Namespace) -> None:
    options = {"timeout": args.timeout, "concurrency": args.concurrency}
    candidates = [
        contestant(one.agent, args.model, one.settings, variant=one.variant, **options)
        for one in part.arrangements
        if args.only in f"{part.suite}: {one.name}"
    ]
    if not candidates:
        return
    client = Client() if langsmith_sync.has_key() else None
    examples = client and langsmith_sync.sync_dataset(client, f"anyreact-{part.suite}", tasks)
    with Results.locked(folder) as results:
        sweep = Sweep(results, tasks, candidates, part.repeats)
        asyncio.run(sweep.run(client, examples, report, lambda _, link: print(link)))
        asyncio.run(run_controls(results, tasks, candidates))


def line(summary: Summary, tasks: dict[str, Task]) -> list[object]:
    rows, counts = summary.scored, []
    left = [fault_kinds(tasks[row.task], row.transcript) for row in rows]
    for kind in ARTICLES_FAILURES:
        stood = sum(kind in kinds for kinds in left)
        stopped = sum(
            kind in row.absorbed and kind not in kinds
            for row, kinds in zip(rows, left, strict=True)
        )
        counts.append(f"{stood + stopped} ({stopped})")
    seconds, tokens = busy_seconds(rows) / len(rows), summary.generated
    unwanted = summary.count("unwanted_effects")
    control = passes(summary.controls[0])[0] if summary.controls else "not run"
    costs = f"{seconds:,.0f}", f"{tokens:,.0f}"
    return [summary.name, *passes(summary), control, *counts, unwanted, *costs]


def main() -> int:
    args, is_whole = parse(), True
    for part in parts(args.model, args.temperature):
        tasks = load_suite(part.suite).pick([], None, part.sample, 0)
        folder, by_id = args.out / part.suite.replace(":", "-"), {task.id: task for task in tasks}
        run(part, tasks, folder, args)
        results = Results(folder)
        rows = [row.regraded(by_id[row.task]) for row in results.rows]
        summaries = [
            Summary(one.name, one.among(rows), one.among(results.controls))
            for one in part.arrangements
        ]
        print(f"\n{part.suite}: the trials with each failure (those in which it was stopped)\n")
        print_table(COLUMNS, [line(summary, by_id) for summary in summaries if summary.scored])
        is_whole &= all(row.scored for row in rows)
    return 0 if is_whole else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ValueError as error:
        sys.exit(str(error))
