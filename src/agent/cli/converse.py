"""`anyreact run` and `anyreact chat`."""

import argparse
import json
import sys
import time
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessageChunk, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from rich.console import Console

from agent.checklist.calls import calls_in, turn_start, written_by_user
from agent.cli.approving import decide
from agent.cli.display import Display
from agent.context import parse_settings
from agent.graph import build_graph
from agent.models.catalog import default_model, resolve

_UNAPPROVED = (
    "Nothing was sent: the email needs approval. Run this in a terminal, pass --yes for an "
    "address that you wrote, or list the address in EMAIL_AUTO_APPROVE."
)


class Conversation:
    def __init__(self, args: argparse.Namespace, display: Display) -> None:
        self.settings: Any = parse_settings(args.set) | (
            {"model": args.model} if args.model else {}
        )
        self.model = resolve(self.settings.get("model") or default_model()).id
        self.yes, self.display = args.yes, display
        self.graph = build_graph(checkpointer=InMemorySaver())
        self.config: RunnableConfig = {"configurable": {"thread_id": str(uuid4())}}
        display.line("Model", "dim", self.model, "dim")

    def say(self, text: str) -> dict[str, Any]:
        started = time.monotonic()
        pending = self._stream({"messages": [HumanMessage(text)]})
        while pending and (decisions := decide(pending, self._written(), self.yes)):
            pending = self._stream(Command(resume={"decisions": decisions}))
        state = self.graph.get_state(self.config).values
        turn = state["messages"][turn_start(state["messages"]) :]
        result = {
            "status": "needs_approval" if pending else state["status"],
            "answer": _UNAPPROVED if pending else turn[-1].text,
            "calls": [
                {
                    "tool": call.tool,
                    "args": call.args,
                    "result": call.result.text,
                    "outcome": call.outcome,
                }
                for call in calls_in(turn)
            ],
            "usage": state["usage"],
            "model": state["model"],
            "seconds": round(time.monotonic() - started, 2),
        }
        if pending:
            result["pending"] = pending["action_requests"]
            self.display.line("Answer", "bold yellow", _UNAPPROVED)
        self.display.footer(result["status"], result["seconds"], result["usage"])
        return result

    def _written(self) -> str:
        return written_by_user(self.graph.get_state(self.config).values["messages"])

    def _stream(self, given: Any) -> dict[str, Any] | None:
        """Runs until the turn ends or pauses, and returns the request for approval if it paused."""
        pending = None
        modes: Any = ["updates"] if self.display.console.quiet else ["updates", "messages"]
        events: Any = self.graph.stream(
            given, self.config, context=self.settings, stream_mode=modes
        )
        for mode, event in events:
            if mode == "messages":
                if isinstance(event[0], AIMessageChunk):
                    self.display.token(event[0])
            elif "__interrupt__" in event:
                pending = event["__interrupt__"][0].value
            else:
                for update in event.values():
                    self.display.notes(update.get("notes", {}))
                    for message in update.get("messages", []):
                        self.display.message(message)
        return pending


def run(args: argparse.Namespace) -> int:
    task = sys.stdin.read() if args.task == "-" else args.task
    if not task.strip():
        raise ValueError("The task is empty.")
    result = Conversation(args, Display(Console(quiet=args.json))).say(task)
    if args.json:
        print(json.dumps(result, ensure_ascii=False))
    return 0 if result["status"] == "done" else 1


def chat(args: argparse.Namespace) -> int:
    console = Console()
    conversation = Conversation(args, Display(console))
    console.print("Type a task. Ctrl-D or /exit ends the chat.", style="dim", highlight=False)
    while True:
        try:
            text = console.input("\n[bold]You[/]       ").strip()
        except EOFError:
            text = "/exit"
        if text.lower() in {"/exit", "/quit", "exit", "quit"}:
            return 0
        if text:
            try:
                conversation.say(text)
            except KeyboardInterrupt:
                conversation.display.line("Stopped", "yellow", "The chat goes on.")
