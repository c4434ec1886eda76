"""`anyreact approvals`: lists the calls that wait for a person, and decides on them."""

import argparse
import json
from typing import Any

from rich.console import Console

from agent.cli.converse import Conversation, open_thread
from agent.cli.display import Display
from agent.digest import digest
from agent.terminal import safe


def _id_of(thread: str, values: dict[str, Any], request: dict[str, Any]) -> str:
    """It changes with the calls, so that a script never decides on one that it has not seen."""
    return f"{thread}:{digest(values['messages'][-1].id, request['action_requests'])[:8]}"


def run(args: argparse.Namespace) -> int:
    if args.approve or args.reject:
        return _decide(args)
    if args.url:
        from agent.cli import remote

        paused = remote.paused_threads(args.url)
    else:
        from agent.cli import local

        paused = local.paused_threads()
    listed = [
        {"id": _id_of(name, now.values, now.pending), "thread": name, "calls": calls}
        for name, now in paused
        if now.pending and (calls := now.pending.get("action_requests"))
    ]
    if args.json:
        print(json.dumps(listed, ensure_ascii=False))
        return 0
    console = Console(soft_wrap=True)
    for one in listed:
        console.print(safe(one["id"], "bold"))
        for call in one["calls"]:
            console.print(safe(call["description"].replace("\n", "\n  ")))
    if not listed:
        console.print("Nothing is waiting for approval.")
    return 0


def _decide(args: argparse.Namespace) -> int:
    given = args.approve or args.reject
    args.thread, args.resume = given.rpartition(":")[0], False
    if not args.thread:
        raise ValueError("Give an id as `anyreact approvals` lists it.")
    with open_thread(args, keep=True) as thread:
        now = thread.snapshot()
        if not now.pending or _id_of(args.thread, now.values, now.pending) != given:
            raise ValueError(f"{given} is not waiting any more. List the approvals again.")
        decision = {"type": "approve" if args.approve else "reject", "message": args.message}
        conversation = Conversation(thread, Display(Console(quiet=args.json)), False, False)
        result = conversation.say({"decisions": [decision] * len(now.pending["action_requests"])})
    if args.json:
        print(json.dumps(result, ensure_ascii=False))
    return 0 if result["status"] == "done" else 1
