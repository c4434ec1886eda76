"""`anyreact models`: what is set up, what answers, and what to set."""

import argparse
import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from langchain_core.tools import ToolException
from rich.console import Console
from rich.table import Table
from rich.text import Text

from agent.environment import env
from agent.models.catalog import default_model, resolve
from agent.models.providers import PRESETS, Provider, providers
from agent.terminal import safe
from agent.tools.search.configured import configured_search, search_folder
from agent.tools.search.folder import current_index

_LISTED = 5


def show(args: argparse.Namespace) -> int:
    console = Console()
    known = providers()
    with ThreadPoolExecutor(len(known)) as pool:
        states = list(pool.map(_state, known.values()))
    listing = Table("Provider", "State", box=None, header_style="bold")
    for name, state in zip(known, states, strict=True):
        listing.add_row(name, state)
    presets = Table("Preset", "Model", box=None, header_style="bold")
    for preset in PRESETS:
        presets.add_row(preset, _named(preset))
    mail = "only saved, and the run is incomplete; set SMTP_URL or EMAIL_FOLDER"
    if env("SMTP_URL") or env("EMAIL_FOLDER"):
        mail = "sent by SMTP" if env("SMTP_URL") else "saved in EMAIL_FOLDER"
    summary = Table(box=None, show_header=False)
    summary.add_row("Default model", _named(default_model()))
    summary.add_row("Search", safe(configured_search()[0]))
    if folder := search_folder():
        summary.add_row("Documents", _documents(folder))
    summary.add_row("Mail", mail)
    if path := env("ANYREACT_MCP_CONFIG"):
        summary.add_row("MCP", _mcp(path))
    console.print(summary, "", listing, "", presets)
    return 0


def _documents(folder: Path) -> Text:
    try:
        with current_index(folder) as index:
            skipped, count = index.problems(), len(index.versions())
    except ToolException as problem:
        return safe(str(problem), "red")
    lines = [safe(f"skipped {name}: {why}", "yellow") for name, why in skipped.items()]
    return Text("\n").join([safe(f"{count - len(skipped):,} read", "green"), *lines])


def _mcp(path: str) -> Text:
    from agent.tools import mcp  # Slow to import.

    offer = asyncio.run(mcp.offer(path))
    counts = Counter(server.name for server, _ in offer.listed)
    lines = [safe(f"{name}: {count} tools", "green") for name, count in counts.items()]
    lines += [safe(f"{name}: {problem}", "red") for name, problem in offer.problems.items()]
    return Text("\n").join(lines)


def _named(model: str) -> Text:
    try:
        return safe(resolve(model).id)
    except ValueError as problem:
        return safe(str(problem), "red")


def _state(provider: Provider) -> Text:
    if missing := resolve(f"{provider.name}/any").missing:
        return safe(missing, "dim")
    if provider.name == "embedded":
        return safe("ready; a model is downloaded on first use", "green")
    if provider.package:
        return safe("set up", "green")
    try:
        response = httpx.get(provider.endpoint("models"), headers=provider.headers, timeout=4)
    except httpx.HTTPError, httpx.InvalidURL:
        fix = "run `ollama serve`, or check" if provider.name == "ollama" else "check"
        return safe(f"not reachable: {fix} {provider.url_variable}", "yellow")
    if response.status_code in {401, 403}:
        return safe(f"the key was rejected: check {provider.key_variable}", "red")
    try:
        names = [model["id"] for model in response.json()["data"]]
    except ValueError, KeyError, TypeError:
        return safe(f"reachable, but lists no models (HTTP {response.status_code})", "yellow")
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return safe(f"reachable: {', '.join(names[:_LISTED]) or 'no models yet'}{more}", "green")
