"""An evaluation from start to end: suite, candidates, sweep, report, exit code."""

import asyncio
import sys
from argparse import Namespace
from pathlib import Path

from langsmith import Client
from langsmith.schemas import Example
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from agent.context import parse_settings
from agent.evals import langsmith_sync
from agent.evals.candidate import Candidate
from agent.evals.report.page import write_page
from agent.evals.report.terminal import print_results
from agent.evals.results import Results, Row
from agent.evals.selection import Selection
from agent.evals.statistics import summarise
from agent.evals.suites import Suite, dataset_suite, load_suite
from agent.evals.sweep import Sweep
from agent.terminal import safe

_DATASET = "langsmith:"


def evaluate(args: Namespace) -> int:
    notes = _notes()
    client = Client() if langsmith_sync.has_key() and not args.offline else None
    suite, examples = _find_suite(args.suite or "nezha", client)
    tasks = suite.pick(args.tasks, args.limit)
    if args.url and any(task.functions for task in tasks):
        raise ValueError("BFCL offers its own functions, which a deployed assistant cannot take.")
    candidates = _candidates(args, notes)
    with Results.locked(args.out or _usual_folder(suite.name)) as results:
        sweep = Sweep(results, tasks, candidates, args.repeats, fresh=args.fresh)
        _tell_stale(sweep.stale, notes)
        if done := len(sweep.rows):
            notes.print(f"Resuming: {done} trials are already done.")
        if client and not examples:
            examples = langsmith_sync.sync_dataset(client, f"anyreact-{suite.name}", suite.tasks)
        try:
            _run(sweep, client, examples, notes)
        except KeyboardInterrupt:
            notes.print(f"Stopped with {len(sweep.rows)} trials saved. The same command resumes.")
            write_page(results, suite.name)
            raise
        _publish(results, suite.name)
    return _exit_code(sweep.rows, args.fail_under, notes)


def regrade(args: Namespace) -> int:
    notes = _notes()
    folder = args.out or _usual_folder(Path(args.suite or "nezha").stem)
    if not (folder / "results.jsonl").is_file():
        raise ValueError(f"There is no results.jsonl in {folder} to regrade.")
    suite = Suite(folder.resolve().name, [])
    if args.suite:
        reads_dataset = (
            args.suite.startswith(_DATASET) and langsmith_sync.has_key() and not args.offline
        )
        suite, _ = _find_suite(args.suite, Client() if reads_dataset else None)
    with Results.locked(folder) as results:
        _tell_stale(results.regrade(suite.tasks), notes)
        results.save()
        _publish(results, suite.name)
    return _exit_code(results.rows, args.fail_under, notes)


def _notes() -> Console:
    # Bound to the stream itself, which the sweep swaps out while the SDK starts.
    return Console(file=sys.stderr, soft_wrap=True, highlight=False)


def _usual_folder(suite: str) -> Path:
    return Path("runs", suite.replace(":", "-").replace("/", "-"))


def _find_suite(name: str, client: Client | None) -> tuple[Suite, dict[str, Example]]:
    if not name.startswith(_DATASET):
        return load_suite(name), {}
    if client is None:
        raise ValueError(f"Reading {name} needs LANGSMITH_API_KEY, and no --offline.")
    dataset = name.removeprefix(_DATASET)
    examples = langsmith_sync.read_dataset(client, dataset)
    return dataset_suite(dataset, examples), examples


def _candidates(args: Namespace, notes: Console) -> list[Candidate]:
    selection = Selection(
        args.models, parse_settings(args.set), args.timeout, dict(args.concurrency)
    )
    if args.url:
        return selection.on_server(args.url, args.assistant)
    candidates, skipped = selection.local()
    for model, lack in skipped.items():
        notes.print(safe(f"Skipping {model}: {lack.rstrip('.')}.", "yellow"))
    if not candidates:
        raise ValueError("None of the models is set up; `anyreact models` lists those that are.")
    if skipped and args.fail_under is not None:
        raise ValueError("--fail-under cannot vouch for a model that is skipped.")
    return candidates


def _tell_stale(count: int, notes: Console) -> None:
    if count:
        notes.print(f"Moved {count} trials to superseded.jsonl: their tasks have changed.")


def _run(sweep: Sweep, client: Client | None, examples: dict[str, Example], notes: Console) -> None:
    total = len(sweep.tasks) * sweep.repeats
    _, *columns = Progress.get_default_columns()
    progress = Progress(
        TextColumn("{task.description}", markup=False),
        *columns,
        MofNCompleteColumn(),
        console=notes,
        transient=True,
        disable=not notes.is_terminal,
        redirect_stdout=False,
    )
    bars = {
        candidate.name: progress.add_task(
            safe(candidate.name).plain, total=total, completed=total - len(sweep.pending(candidate))
        )
        for candidate in sweep.candidates
    }

    def on_row(candidate: Candidate, row: Row) -> None:
        progress.advance(bars[candidate.name])
        if not notes.is_terminal:
            notes.print(safe(f"{candidate.name} {row.task}: {row.failure or row.outcome}"))

    def on_link(candidate: Candidate, link: str) -> None:
        notes.print(safe(f"{candidate.name} in LangSmith: {link}"))

    with progress:
        asyncio.run(sweep.run(client, examples, on_row, on_link))


def _publish(results: Results, title: str) -> None:
    console = Console(highlight=False)
    page = write_page(results, title)
    print_results(results, console)
    console.print(safe(f"\nReport: {page}"), soft_wrap=True)


def _exit_code(rows: list[Row], floor: float | None, notes: Console) -> int:
    """A failed trial is a finding. A trial that could not be scored is a failure of the run."""
    problems = []
    for summary in summarise(rows):
        if unscored := summary.unscored.total():
            problems.append(f"{summary.name}: {unscored} trials were not scored.")
        if floor is not None and summary.scored and round(summary.rate, 9) < floor:
            problems.append(f"{summary.name}: {summary.rate:.1%} passed, under {floor:.1%}.")
    if floor is not None and not rows:
        problems.append("There are no trials to judge.")
    for problem in problems:
        notes.print(safe(problem, "red"))
    return 1 if problems else 0
