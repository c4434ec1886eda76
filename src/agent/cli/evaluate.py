"""`anyreact eval`. The lab itself is imported only when the command runs."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def _checked(kind: Callable[[str], T], fits: Callable[[T], bool], what: str) -> Callable[[str], T]:
    def convert(text: str) -> T:
        try:
            if fits(value := kind(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"must be {what}, not {text!r}")

    return convert


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


_count = _checked(int, lambda count: count > 0, "a whole number above 0")


def _limits(text: str) -> list[tuple[str, int]]:
    pairs = (item.rpartition("=") for item in _names(text))
    return [(provider.strip(), _count(limit)) for provider, _, limit in pairs]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--suite",
        metavar="NAME_OR_FILE",
        help="nezha (the default), workflows, workflows:dev, workflows:test, a YAML, JSON Lines, "
        "CSV, BFCL or HotpotQA file, or langsmith:DATASET",
    )
    add(
        "--models",
        type=_names,
        action="extend",
        default=[],
        metavar="A,B",
        help="the models to compare; `article` stands for the article's six",
    )
    add("--repeats", type=_count, default=1, metavar="N", help="trials of each task (default 1)")
    add("--out", type=Path, metavar="DIR", help="where results go (default runs/SUITE)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting of the agent")
    add(
        "--tasks",
        type=_names,
        action="extend",
        default=[],
        metavar="A,B",
        help="only tasks with such an id or kind; * matches anything",
    )
    add("--limit", type=_count, metavar="N", help="only the first N tasks")
    add(
        "--concurrency",
        type=_limits,
        action="extend",
        default=[],
        metavar="N|PROVIDER=N",
        help="trials at a time, for each provider or for one",
    )
    add(
        "--timeout",
        type=_checked(float, lambda seconds: 0 < seconds < math.inf, "a number of seconds"),
        default=300,
        metavar="SECONDS",
        help="the time limit of a trial (default 300)",
    )
    add(
        "--fail-under",
        type=_checked(_share, lambda share: 0 <= share <= 1, "a share such as 0.8 or 80%"),
        metavar="RATE",
        help="exit with 1 if a model's pass rate is lower, as 0.8 or 80%%",
    )
    add("--url", help="evaluate an assistant on this LangGraph server")
    add("--assistant", default="agent", metavar="ID", help="its id or graph (default agent)")
    add("--offline", action="store_true", help="upload nothing, even with a LangSmith key")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--fresh", action="store_true", help="set these models' trials aside and start over")
    either("--regrade", action="store_true", help="grade the saved trials again; call no model")


def run(args: argparse.Namespace) -> int:
    from agent.evals import command

    return command.regrade(args) if args.regrade else command.evaluate(args)
