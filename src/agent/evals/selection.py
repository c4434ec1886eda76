"""Turns the names of models into candidates, and says which cannot take part."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import httpx

from agent.evals.candidate import Candidate
from agent.evals.remote import deployed, find_assistant
from agent.evals.solvers import in_process
from agent.evals.task import known_tool
from agent.models.catalog import ARTICLE_MODELS, ModelSpec, default_model, resolve
from agent.models.errors import ModelError
from agent.models.gateway import warm_up
from agent.models.providers import PROVIDERS

ARTICLE = "article"
SERVER = "server"
_USUAL_LIMIT = 8


@dataclass(frozen=True)
class Selection:
    names: list[str]
    settings: dict[str, Any]
    timeout: float
    limits: dict[str, int] = field(default_factory=dict)
    """Trials at a time, by provider. The empty name stands for every provider."""

    def __post_init__(self) -> None:
        if unknown := self.limits.keys() - {"", SERVER, *PROVIDERS}:
            raise ValueError(f"--concurrency names no provider: {', '.join(sorted(unknown))}.")

    def _models(self) -> list[str]:
        names = self.names or [self.settings.get("model", "")]
        groups = (ARTICLE_MODELS if name == ARTICLE else [name] for name in names if name)
        return list(dict.fromkeys(name for group in groups for name in group))

    def _only_in_group(self, name: str) -> bool:
        return ARTICLE in self.names and name not in self.names

    def _candidate(self, provider: str, usual: int | None, **rest: Any) -> Candidate:
        limit = self.limits.get(provider) or self.limits.get("") or usual or _USUAL_LIMIT
        return Candidate(timeout=self.timeout, provider=provider, concurrency=limit, **rest)

    @property
    def _shared(self) -> dict[str, Any]:
        return {key: value for key, value in self.settings.items() if key != "model"}

    def local(self) -> tuple[list[Candidate], dict[str, str]]:
        """The candidates, and for each model that is not set up, what it lacks."""
        for tool in self.settings.get("tools") or []:
            known_tool(tool)
        for role in ("helper_model", "reasoner_model"):
            if self.settings.get(role) and (lack := resolve(self.settings[role]).missing):
                raise ValueError(f"The {role} is not set up: {lack}.")
        candidates, skipped = [], {}
        for name in self._models() or [default_model()]:
            if lack := _lack(name) if self._only_in_group(name) else resolve(name).missing:
                skipped[name] = lack
                continue
            spec, settings = resolve(name), self._shared | {"model": name}
            candidates.append(
                self._candidate(
                    spec.provider.name,
                    spec.provider.concurrency,
                    model=name,
                    play=in_process(settings),
                    settings=self._shared,
                    price=spec.price,
                    warm_up=partial(_load, spec),
                )
            )
        return candidates, skipped

    def on_server(self, url: str, assistant: str) -> list[Candidate]:
        """With no model named, the assistant's own is measured."""
        found = find_assistant(url, assistant)
        choices = {name: {"model": name} for name in self._models()} or {assistant: {}}
        # A login in the address must not reach the results.
        where = {"server": url.rpartition("@")[2].rstrip("/"), "assistant": assistant}
        return [
            self._candidate(
                SERVER,
                None,
                model=name,
                play=deployed(url, found, self._shared | choice),
                settings=self._shared | where,
                price=resolve(name).price if choice else None,
            )
            for name, choice in choices.items()
        ]


async def _load(spec: ModelSpec) -> None:
    try:
        await warm_up(spec)
    except ModelError as error:
        raise ValueError(str(error)) from None


def _lack(preset: str) -> str | None:
    """Nobody asked for this model by name, so it is no error if it is retired or not pulled."""
    try:
        spec = resolve(preset)
    except ValueError as retired:
        return str(retired)
    if spec.missing or spec.provider.hosted:
        return spec.missing
    try:
        served = httpx.get(f"{spec.provider.base_url.rstrip('/')}/models").json()["data"] or []
    except (httpx.HTTPError, ValueError, KeyError):
        return f"start {spec.provider.name}, or set {spec.provider.url_variable}"
    pulled = any(model["id"] == spec.name for model in served)
    return None if pulled else f"run {spec.provider.name} pull {spec.name}"
