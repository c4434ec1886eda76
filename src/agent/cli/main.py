"""The `anyreact` command. Only the standard library loads before the arguments are read."""

import argparse
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from agent.cli import evaluate

USAGE_ERROR, INTERRUPTED = 2, 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="anyreact",
        description="A ReAct agent that finishes multi-step work on any chat model.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    settings = argparse.ArgumentParser(add_help=False)
    add = settings.add_argument
    add("--model", metavar="M", help="provider/name or a preset; see `anyreact models`")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting of the agent")
    add("--yes", action="store_true", help="approve mail to addresses that you wrote yourself")
    add("--thread", metavar="ID", help="carry on this thread; locally, a new name starts one")
    add("--resume", action="store_true", help="carry on the latest thread")
    add("--url", help="use a deployed server, with the token in ANYREACT_API_TOKEN")
    add("--assistant", default="agent", metavar="ID", help="with --url: the assistant to use")

    run = commands.add_parser("run", parents=[settings], help="carry out one task")
    run.add_argument("task", help="what to do; - reads it from standard input")
    run.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
    run.set_defaults(handler="converse:run")

    chat = commands.add_parser("chat", parents=[settings], help="hold a conversation")
    chat.set_defaults(handler="converse:chat")

    approvals = commands.add_parser("approvals", help="list the calls that wait, or decide on some")
    choice = approvals.add_mutually_exclusive_group().add_argument
    choice("--approve", metavar="ID", help="run the calls that were listed under this id")
    choice("--reject", metavar="ID", help="refuse them")
    add = approvals.add_argument
    add("--message", default="", help="with --reject: the reason, for the model")
    add("--model", metavar="M", help="the model that carries on")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting of the agent")
    add("--url", help="on this server, with the token in ANYREACT_API_TOKEN")
    add("--json", action="store_true", help="print JSON and nothing else")
    approvals.set_defaults(handler="approvals:run", assistant=None)

    delete = commands.add_parser("delete", help="delete a thread, with all of its text")
    delete.add_argument("--thread", required=True, metavar="ID")
    delete.add_argument("--url", help="on this server, with the token in ANYREACT_API_TOKEN")
    delete.set_defaults(handler="delete:run")

    init = commands.add_parser("init", help="write a project that serves your own tools")
    init.add_argument("folder", metavar="DIR")
    init.set_defaults(handler="init:run")

    models = commands.add_parser("models", help="show what is set up and reachable")
    models.set_defaults(handler="models:show")

    lab = commands.add_parser("eval", help="measure models on a suite of tasks")
    evaluate.add_arguments(lab)
    lab.set_defaults(handler="evaluate:run")

    task = commands.add_parser("task", help="print a stored thread as a task for `eval`")
    add = task.add_argument
    add("--thread", required=True, metavar="ID", help="the thread, which is only read")
    add("--url", help="read it from this server, with the token in ANYREACT_API_TOKEN")
    add("--read-only", default="", metavar="A,B", help="the thread's tools that change nothing")
    task.set_defaults(handler="task:show")
    return parser


def _load_dotenv() -> None:
    from dotenv import load_dotenv

    try:
        # This folder's only: a parent's file may belong to another project.
        load_dotenv(Path(".env"), encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(".env is not UTF-8 text. Save it again as UTF-8.") from None


def _load(command: str) -> ModuleType:
    """What imports make lasts to the end, so looking for garbage in it is time lost."""
    gc.disable()
    try:
        return import_module(f"agent.cli.{command}")
    finally:
        gc.freeze()
        gc.enable()


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    module, _, function = args.handler.partition(":")
    try:
        _load_dotenv()
        return int(getattr(_load(module), function)(args))
    except (ValueError, OSError) as mistake:
        print(f"anyreact: {mistake}", file=sys.stderr)
        return USAGE_ERROR if isinstance(mistake, ValueError) else 1
    except KeyboardInterrupt:
        print("\nanyreact: interrupted.", file=sys.stderr)
        return INTERRUPTED
