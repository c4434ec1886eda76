"""Decides, at the terminal or by `--yes`, on calls that wait for approval."""

import json
import sys
from contextlib import suppress
from typing import Any

from rich.console import Console
from rich.prompt import Prompt

from agent.terminal import safe
from agent.tools import BUILTIN_TOOLS
from agent.tools.policy import policy_of


def decide(request: dict[str, Any], written: str, yes: bool) -> list[dict[str, Any]] | None:
    """None when a person is needed and there is no terminal. `written` is all the user typed."""
    console = Console(stderr=True)
    if problem := request.get("error"):
        console.print(safe(problem, "red"))
    decisions = []
    for action in request["action_requests"]:
        if yes and _is_covered_by_yes(action, written):
            decisions.append({"type": "approve"})
        elif sys.stdin.isatty():
            decisions.append(_ask(action, console))
        else:
            return None
    return decisions


def _is_covered_by_yes(action: dict[str, Any], written: str) -> bool:
    return not action.get("unrequested") and any(
        tool.name == action["name"] and policy_of(tool).is_covered_by_yes(action["args"], written)
        for tool in BUILTIN_TOOLS
    )


def _ask(action: dict[str, Any], console: Console) -> dict[str, Any]:
    console.print(safe(f"\n{action['name']} needs your approval", "bold yellow"))
    if reason := action.get("reason"):
        console.print(safe(f"  {reason}", "red"))
    for name, value in action["args"].items():
        source = action.get("sources", {}).get(name)
        origin = safe(f" (from {source})" if source else "", "dim")
        console.print(safe(f"  {name}", "bold"), origin, safe(f": {value}"), sep="")
    if unseen := action.get("unsourced"):
        console.print(safe(f"  Given by neither you nor a tool: {', '.join(unseen)}", "red"))
    try:
        choice = Prompt.ask(
            "Go ahead? Yes, no or edit", choices=["y", "n", "e"], default="n",
            case_sensitive=False, console=console,
        )  # fmt: skip
        if choice == "e":
            args = {name: _edited(name, value, console) for name, value in action["args"].items()}
            return {"type": "edit", "edited_action": {"name": action["name"], "args": args}}
    except EOFError:
        choice = "n"
    return {"type": "approve" if choice == "y" else "reject"}


def _edited(name: str, value: Any, console: Console) -> Any:
    typed = Prompt.ask(safe(f"  New {name} (Enter keeps it)"), console=console)
    if typed and isinstance(value, list):
        with suppress(ValueError):
            return json.loads(typed)
        return [item.strip() for item in typed.split(",")]
    return typed or value
