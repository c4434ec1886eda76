"""Decides, at the terminal or by `--yes`, on calls that wait for approval."""

import sys
from typing import Any

from rich.console import Console
from rich.prompt import Prompt

from agent.terminal import safe
from agent.tools.mail import recipients_of
from agent.words import addresses


def decide(request: dict[str, Any], written: str, yes: bool) -> list[dict[str, Any]] | None:
    """None when a person is needed and there is no terminal. `written` is all the user typed."""
    console = Console(stderr=True)
    if problem := request.get("error"):
        console.print(safe(problem, "red"))
    decisions = []
    for action in request["action_requests"]:
        if yes and _is_to_written_addresses(action, written):
            decisions.append({"type": "approve"})
        elif sys.stdin.isatty():
            decisions.append(_ask(action, console))
        else:
            return None
    return decisions


def _is_to_written_addresses(action: dict[str, Any], written: str) -> bool:
    if action["name"] != "email" or "recipient" not in action["args"]:
        return False
    return {to.lower() for to in recipients_of(action["args"]["recipient"])} <= set(
        addresses(written)
    )


def _ask(action: dict[str, Any], console: Console) -> dict[str, Any]:
    console.print(safe(f"\n{action['name']} needs your approval", "bold yellow"))
    for name, value in action["args"].items():
        console.print(safe(f"  {name}: ", "bold"), safe(str(value)), sep="")
    try:
        choice = Prompt.ask(
            "Go ahead? Yes, no or edit", choices=["y", "n", "e"], default="n",
            case_sensitive=False, console=console,
        )  # fmt: skip
        if choice == "e":
            args = {
                name: Prompt.ask(safe(f"  New {name} (Enter keeps it)"), console=console) or value
                for name, value in action["args"].items()
            }
            return {"type": "edit", "edited_action": {"name": action["name"], "args": args}}
    except EOFError:
        choice = "n"
    return {"type": "approve" if choice == "y" else "reject"}
