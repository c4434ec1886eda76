"""`anyreact eval`. The lab itself is imported only when the command runs."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any


def _checked[T](
    kind: Callable[[str], T], fits: Callable[[T], bool], what: str
) -> Callable[[str], T]:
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
_LIST: dict[str, Any] = {"type": _names, "action": "extend", "default": []}


def _limits(text: str) -> list[tuple[str, int]]:
    pairs = (item.rpartition("=") for item in _names(text))
    return [(provider.strip(), _count(limit)) for provider, _, limit in pairs]


def _price(text: str) -> tuple[str, tuple[float, ...]]:
    model, _, rates = text.rpartition("=")
    return model.strip(), tuple(map(float, rates.split(",")))


def _is_price(price: tuple[str, tuple[float, ...]]) -> bool:
    model, rates = price
    return bool(model) and len(rates) == 3 and all(0 <= rate < math.inf for rate in rates)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _add_tasks(parser.add_argument_group("tasks").add_argument)
    _add_agent(parser.add_argument_group("what is evaluated").add_argument)
    _add_gates(parser.add_argument_group("gates, which run every trial anew").add_argument)
    _add_running(parser.add_argument_group("running"))


def _add_tasks(add: Callable[..., object]) -> None:
    add(
        "--suite",
        metavar="NAME_OR_FILE",
        help="nezha (the default), operations or workflows (each also with :dev or :test), "
        "a file or folder of tasks, or langsmith:DATASET",
    )
    add(
        "--tasks",
        **_LIST,
        metavar="A,B",
        help="only tasks with such an id or kind; * matches anything",
    )
    add("--sample", type=_count, metavar="N", help="only N tasks, drawn at random")
    add("--seed", type=int, metavar="S", help="the seed of that draw (default 0)")
    add("--limit", type=_count, metavar="N", help="only the first N tasks")
    add("--repeats", type=_count, default=1, metavar="N", help="trials of each task (default 1)")
    add("--judge", metavar="MODEL", help="the model that judges the tasks' rubrics")


def _add_agent(add: Callable[..., object]) -> None:
    add(
        "--models",
        **_LIST,
        metavar="A,B",
        help="the models to compare; `article` stands for the article's six, and control/NAME "
        "for a control",
    )
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting of the agent")
    add(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one of a setting's values to compare; KEY=@FILE reads it, and KEY alone is its "
        "default",
    )
    add("--graph", metavar="FILE:NAME", help="evaluate your own graph")
    add("--url", help="evaluate an assistant on this LangGraph server")
    add("--assistant", default="agent", metavar="ID", help="its id or graph (default agent)")
    add("--real", **_LIST, metavar="A,B", help="let these tools of the agent really run")
    add(
        "--price",
        type=_checked(_price, _is_price, "a model and three prices, as custom/m=0.3,0.03,1.2"),
        action="append",
        default=[],
        metavar="MODEL=IN,CACHED,OUT",
        help="dollars for a million tokens of input, of cached input and of output",
    )


def _add_gates(add: Callable[..., object]) -> None:
    add(
        "--fail-under",
        type=_checked(_share, lambda share: 0 <= share <= 1, "a share such as 0.8 or 80%"),
        metavar="RATE",
        help="exit with 1 if a model's pass rate is lower, as 0.8 or 80%%",
    )
    add(
        "--fail-if-worse",
        action="store_true",
        help="exit with 1 if a model does worse than in --baseline, by more than chance explains",
    )
    add(
        "--fail-if-broken",
        action="store_true",
        help="exit with 1 if any task passes less often than in --baseline",
    )


def _add_running(group: Any) -> None:
    add = group.add_argument
    add("--out", type=Path, metavar="DIR", help="where results go (default runs/SUITE)")
    add("--baseline", type=Path, metavar="DIR", help="earlier results to compare with")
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
    add("--no-controls", action="store_true", help="do not run the controls")
    add("--offline", action="store_true", help="upload nothing, even with a LangSmith key")
    either = group.add_mutually_exclusive_group().add_argument
    either("--fresh", action="store_true", help="set these models' trials aside and start over")
    either("--regrade", action="store_true", help="grade the saved trials again; run none")


def run(args: argparse.Namespace) -> int:
    from agent.evals import command

    return command.regrade(args) if args.regrade else command.evaluate(args)
