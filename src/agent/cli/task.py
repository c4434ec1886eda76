"""`anyreact task`: a stored thread as a task for an evaluation."""

import argparse
import re
import sqlite3
import sys
from contextlib import closing

import yaml
from langchain_core.messages import BaseMessage
from langgraph.checkpoint.sqlite import SqliteSaver

from agent.cli import remote
from agent.environment import data_dir
from agent.evals.from_thread import task_from
from agent.graph import build_graph

_HEADER = (
    "# `expect` holds what the agent did. Correct it to what the agent should have done, and\n"
    "# describe any tool that has no description.\n"
)


class _Dumper(yaml.SafeDumper):
    """Also quotes a text such as 1e3, which a suite reads as JSON does: as a number."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[-\d.]+[eE][-+]?\d+$"), None)


def show(args: argparse.Namespace) -> int:
    messages = _served(args.thread, args.url) if args.url else _stored(args.thread)
    task = task_from(args.thread, messages, args.read_only.replace(",", " ").split()).plain()
    text = yaml.dump(
        [{"id": task["id"]} | task], Dumper=_Dumper, allow_unicode=True, sort_keys=False
    )
    sys.stdout.buffer.write((_HEADER + text).encode())  # A suite is UTF-8 on any system.
    return 0


def _served(name: str, url: str) -> list[BaseMessage]:
    with remote.open_thread({}, name, resume=False, url=url, assistant="") as thread:
        return list(thread.snapshot().values["messages"])


def _stored(name: str) -> list[BaseMessage]:
    path, values = (data_dir() / "threads.sqlite").resolve(), None
    if path.is_file() and path.stat().st_size:
        with closing(
            sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, check_same_thread=False)
        ) as database:
            graph = build_graph(checkpointer=SqliteSaver(database))
            values = graph.get_state({"configurable": {"thread_id": name}}).values
    if not values:
        raise ValueError(f"There is no thread {name} in {path}. For a server's, give --url.")
    return list(values["messages"])
