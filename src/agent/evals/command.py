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
from agent.evals.control_sweep import run_controls
from agent.evals.gates import Gates
from agent.evals.judging import check_judge, judge_saved
from agent.evals.remote import Assistant
from agent.evals.report.page import write_page
from agent.evals.report.terminal import print_results
from agent.evals.results import Results, Row
from agent.evals.selection import Selection
from agent.evals.solvers import check_tools
from agent.evals.suites import Suite, dataset_suite, load_suite
from agent.evals.sweep import Sweep
from agent.evals.task import Task
from agent.evals.user_graph import UserGraph
from agent.evals.variants import variants
from agent.terminal import safe

_DATASET = "langsmith:"


def evaluate(args: Namespace) -> int:
    notes = _notes()
    client = Client() if langsmith_sync.has_key() and not args.offline else None
    suite, examples = _find_suite(args.suite or "nezha", client)
    tasks = suite.pick(args.tasks, args.limit, args.sample, args.seed or 0)
    _refuse_misfits(args, tasks)
    check_judge(tasks, args.judge)
    folder = args.out or _usual_folder(suite.name)
    gates = _gates(args, folder, tasks)
    candidates = _candidates(args, tasks, gates, notes)
    gates.foresee(candidates, tasks)
    with Results.locked(folder) as results:
        # A gate vouches for today's code and model, which no earlier trial measured.
        fresh = args.fresh or gates.are_set
        results.reprice(dict(args.price))
        sweep = Sweep(results, tasks, candidates, args.repeats, fresh=fresh, judge=args.judge)
        why = "this run starts over" if fresh else "they measured other code"
        _tell_moved(sweep.earlier, why, notes)
        _tell_moved(sweep.stale, "their tasks have changed", notes)
        if done := len(sweep.rows):
            notes.print(f"Resuming: {done} trials are already done.")
        if client and not examples:
            examples = langsmith_sync.sync_dataset(client, f"anyreact-{suite.name}", suite.tasks)
        try:
            _run(sweep, client, examples, not args.no_controls, notes)
        except KeyboardInterrupt:
            again = "Without --fresh or a gate, the" if fresh else "The"
            notes.print(
                f"Stopped with {len(sweep.rows)} trials saved. {again} same command resumes."
            )
            write_page(results, suite.name, gates.baseline)
            raise
        _publish(results, suite.name, gates.baseline)
    _tell_stubbed(sweep.rows, notes)
    return _exit_code(sweep.rows, gates, notes)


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
    check_judge([], args.judge)
    with Results.locked(folder) as results:
        gates = _gates(args, folder, [*results.tasks.values(), *suite.tasks])
        gates.check_pairs(results.rows)
        _refuse_other_prices(args, {row.model for row in results.rows})
        _tell_moved(results.regrade(suite.tasks), "their tasks have changed", notes)
        results.reprice(dict(args.price))
        results.save()
        asyncio.run(judge_saved(results, args.judge))
        _publish(results, suite.name, gates.baseline)
    return _exit_code(results.rows, gates, notes)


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


def _refuse_misfits(args: Namespace, tasks: list[Task]) -> None:
    if args.seed is not None and not args.sample:
        raise ValueError("--seed is the seed of --sample N, which is missing.")
    if args.graph and args.url:
        raise ValueError("Give --graph or --url, not both.")
    if args.real and not (args.graph or args.url):
        raise ValueError("--real names tools of your own agent, so it needs --graph or --url.")
    if (args.graph or args.url) and any(task.functions for task in tasks):
        raise ValueError("BFCL offers its own functions, which only the default graph can take.")
    if args.url and any(task.python_tools for task in tasks):
        raise ValueError("A task has python_tools, which cannot be sent to a deployed assistant.")


def _refuse_other_prices(args: Namespace, models: set[str]) -> None:
    if unknown := dict(args.price).keys() - models:
        raise ValueError(
            f"--price names {min(unknown)}, but the models are {', '.join(sorted(models))}."
        )


def _gates(args: Namespace, out: Path, tasks: list[Task]) -> Gates:
    baseline = None
    if args.baseline:
        if args.baseline.resolve() == out.resolve():
            raise ValueError(f"{out} cannot be its own baseline. Choose another --out.")
        if not (baseline := Results(args.baseline)).rows:
            raise ValueError(f"There are no results in {args.baseline} to compare with.")
        # By today's tasks alone, or a changed expectation would look like a changed agent.
        baseline.tasks.clear()
        baseline.adopt(tasks)
    return Gates(args.fail_under, baseline, args.fail_if_worse, args.fail_if_broken)


def _candidates(
    args: Namespace, tasks: list[Task], gates: Gates, notes: Console
) -> list[Candidate]:
    graph = UserGraph(args.graph, tasks[0].scene) if args.graph else None
    choices = variants(args.set, args.vary, graph.settings if graph else parse_settings)
    assistant = Assistant(args.url, args.assistant) if args.url else None
    if not assistant:
        named = [name for one in choices.values() for name in one.get("tools") or []]
        check_tools(tasks, [] if graph else named)
    candidates: list[Candidate] = []
    skipped: dict[str, str] = {}
    for variant, settings in choices.items():
        selection = Selection(
            args.models,
            settings,
            args.timeout,
            dict(args.concurrency),
            variant,
            frozenset(args.real),
            dict(args.price),
            skipped,
        )
        candidates += (
            selection.on_server(assistant, args.assistant) if assistant else selection.local(graph)
        )
    for model, lack in skipped.items():
        notes.print(safe(f"Skipping {model}: {lack.rstrip('.')}.", "yellow"))
    if not candidates:
        raise ValueError("None of the models is set up; `anyreact models` lists those that are.")
    if skipped and gates.are_set:
        raise ValueError("A gate cannot vouch for a model that is skipped.")
    _refuse_other_prices(args, {*skipped, *(candidate.model for candidate in candidates)})
    return candidates


def _tell_moved(count: int, why: str, notes: Console) -> None:
    if count:
        notes.print(f"Moved {count} trials to superseded.jsonl: {why}.")


def _tell_stubbed(rows: list[Row], notes: Console) -> None:
    if names := sorted({s.tool for row in rows for s in row.transcript.steps if s.stubbed}):
        advice = (
            f"These tools did not run, and a stand-in answered for them: {', '.join(names)}. "
            "To change that, give the task a tool of the same name, mark a tool that changes "
            f"nothing with agent.tools.read_only, or let it really run with --real {names[0]}."
        )
        notes.print(safe(advice, "yellow"))


def _run(
    sweep: Sweep,
    client: Client | None,
    examples: dict[str, Example],
    has_controls: bool,
    notes: Console,
) -> None:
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

    async def controls() -> None:
        if has_controls:
            tasks = list(sweep.tasks.values())
            bar = progress.add_task("Controls", total=len(tasks))
            await run_controls(
                sweep.results, tasks, sweep.candidates, lambda: progress.advance(bar)
            )

    async def run() -> None:
        # The controls need only this processor, which the trials leave idle while they wait.
        await asyncio.gather(sweep.run(client, examples, on_row, on_link), controls())

    with progress:
        asyncio.run(run())


def _publish(results: Results, title: str, baseline: Results | None) -> None:
    console = Console(highlight=False)
    page = write_page(results, title, baseline)
    print_results(results, console, baseline)
    console.print(safe(f"\nReport: {page}"), soft_wrap=True)


def _exit_code(rows: list[Row], gates: Gates, notes: Console) -> int:
    problems = list(gates.problems(rows))
    for problem in problems:
        notes.print(safe(problem, "red"))
    return 1 if problems else 0
