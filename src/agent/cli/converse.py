"""`anyreact run` and `anyreact chat`."""

import argparse
import json
import sys
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessageChunk
from rich.console import Console

from agent.cli.approving import decide
from agent.cli.display import Display
from agent.cli.threads import Thread
from agent.context import parse_settings
from agent.ledger import calls_in, request_start, written_by_user

_UNAPPROVED = (
    "The run is waiting for approval of {tools}. Run this in a terminal, or with --thread or --url "
    "and then `anyreact approvals`. For a mail that you asked "
    "for, to an address that you wrote, --yes or EMAIL_AUTO_APPROVE will do."
)


@dataclass
class Conversation:
    thread: Thread
    display: Display
    yes: bool
    may_ask: bool = True

    def say(self, given: str | dict[str, Any] | None) -> dict[str, Any]:
        """One turn. With decisions or nothing, the rest of a turn that is waiting for approval."""
        started = time.monotonic()
        if given is not None:
            self._show(given)
        while (now := self.thread.snapshot()).pending and self.may_ask:
            decisions = decide(now.pending, written_by_user(now.values["messages"]), self.yes)
            if not decisions:
                break
            self._show({"decisions": decisions})
        state = now.values
        if not (now.pending or state.get("status")):
            raise OSError("The run was stopped before it ended.")
        turn = state["messages"][request_start(state["messages"]) :]
        result = {
            "status": state.get("status"),
            "answer": turn[-1].text,
            "calls": [
                {
                    "tool": call.tool,
                    "args": call.args,
                    "result": call.result.text,
                    "outcome": call.outcome,
                }
                for call in calls_in(turn)
            ],
            "receipts": state.get("receipts", []),
            "checklist": state.get("checklist", []),
            "usage": state["usage"],
            "model": state["model"],
            "fallback_from": state.get("fallback_from"),
            "thread": self.thread.id,
            "seconds": round(time.monotonic() - started, 2),
        }
        if "structured_response" in state:
            result["structured_response"] = state["structured_response"]
        if now.pending:
            waiting = now.pending["action_requests"]
            answer = _UNAPPROVED.format(tools=", ".join(action["name"] for action in waiting))
            result |= {"status": "needs_approval", "answer": answer, "pending": waiting}
            self.display.line("Answer", "bold yellow", answer)
        elif not state["steps"]:  # Refused before any step.
            self.display.message(turn[-1])
        self.display.account(result["receipts"], result["checklist"])
        self.display.footer(result["status"], result["seconds"], result["usage"])
        return result

    def _show(self, given: str | dict[str, Any]) -> None:
        """Runs until the turn ends or pauses."""
        display = self.display
        modes = ["updates"] if display.console.quiet else ["updates", "messages"]
        for mode, event in self.thread.stream(given, modes):
            if mode == "messages":
                if isinstance(event[0], AIMessageChunk):
                    display.token(event[0])
            elif update := event.get("model") or event.get("tools") or event.get("verify"):
                if failed := update.get("fallback_from"):
                    display.line("Model", "yellow", f"{failed} is down. Using {update['model']}.")
                display.notes(update.get("notes", {}))
                for message in update.get("messages", []):
                    display.message(message)


def open_thread(args: argparse.Namespace, keep: bool) -> AbstractContextManager[Thread]:
    settings = parse_settings(args.set) | ({"model": args.model} if args.model else {})
    # Imported by need: a server's client should not wait for the graph, nor the reverse.
    if args.url:
        from agent.cli import remote

        return remote.open_thread(settings, args.thread, args.resume, args.url, args.assistant)
    from agent.cli import local

    return local.open_thread(settings, args.thread, args.resume, keep)


def run(args: argparse.Namespace) -> int:
    task = sys.stdin.read() if args.task == "-" else args.task
    if not task.strip():
        raise ValueError("The task is empty.")
    display = Display(Console(quiet=args.json))
    with open_thread(args, keep=False) as thread:
        display.line(thread.place[0], "dim", thread.place[1], "dim")
        result = Conversation(thread, display, args.yes).say(task)
    if args.json:
        print(json.dumps(result, ensure_ascii=False))
    return 0 if result["status"] == "done" else 1


def chat(args: argparse.Namespace) -> int:
    display = Display(Console())
    with open_thread(args, keep=True) as thread:
        conversation = Conversation(thread, display, args.yes)
        display.line(thread.place[0], "dim", thread.place[1], "dim")
        display.line("Thread", "dim", f"{thread.id} (--thread or --resume comes back to it)", "dim")
        stored = thread.snapshot()
        messages = stored.values.get("messages", [])
        for message in messages[request_start(messages) :]:
            display.message(message)
        if stored.pending:
            conversation.say(None)
        display.console.print(
            "Type a task. Ctrl-D or /exit ends the chat.", style="dim", highlight=False
        )
        while (text := _read(display.console)) is not None:
            try:
                if text:
                    conversation.say(text)
            except KeyboardInterrupt:
                display.line("Stopped", "yellow", "The chat goes on.")
    return 0


def _read(console: Console) -> str | None:
    try:
        text = console.input("\n[bold]You[/]       ").strip()
    except EOFError:
        return None
    return None if text.lower() in {"/exit", "/quit", "exit", "quit"} else text
