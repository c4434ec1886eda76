"""Turns the names of models into candidates, and says which cannot take part."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import httpx

from agent.digest import digest
from agent.evals import controls
from agent.evals.candidate import Candidate, Solver, StandIn
from agent.evals.remote import Assistant
from agent.evals.solvers import in_process
from agent.evals.transcript import Price
from agent.evals.user_graph import UserGraph
from agent.evals.variants import Settings
from agent.models.catalog import ARTICLE_MODELS, ModelSpec, default_model, resolve
from agent.models.errors import ModelError
from agent.models.gateway import warm_up
from agent.models.providers import providers

ARTICLE = "article"
SERVER = "server"
GRAPH = "graph"
_USUAL_LIMIT = 8
# Its model is unknown, and may be one that serves a single request at a time.
_GRAPH_LIMIT = 1


@dataclass
class Selection:
    """The candidates of one variant."""

    names: list[str]
    settings: Settings
    timeout: float
    limits: dict[str, int] = field(default_factory=dict)
    """Trials at a time, by provider. The empty name stands for every provider."""
    variant: str = ""
    real: frozenset[str] = frozenset()
    prices: dict[str, Price] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """Filled with what each model lacks that is not set up."""

    def __post_init__(self) -> None:
        if unknown := self.limits.keys() - {"", SERVER, GRAPH, *providers()}:
            raise ValueError(f"--concurrency names no provider: {', '.join(sorted(unknown))}.")

    def _models(self) -> list[str]:
        names = self.names or [self.settings.get("model", "")]
        groups = (ARTICLE_MODELS if name == ARTICLE else [name] for name in names if name)
        return list(dict.fromkeys(name for group in groups for name in group))

    def _only_in_group(self, name: str) -> bool:
        return ARTICLE in self.names and name not in self.names

    @property
    def _shared(self) -> Settings:
        return {key: value for key, value in self.settings.items() if key != "model"}

    def _candidate(
        self,
        model: str,
        play: Solver,
        provider: str,
        usual: int | None = None,
        price: Price | None = None,
        where: Settings | None = None,
        **rest: Any,
    ) -> Candidate:
        real = {"real": sorted(self.real)} if self.real else {}
        return Candidate(
            model,
            play,
            settings=self._shared | real | (where or {}),
            timeout=self.timeout,
            provider=provider,
            concurrency=self.limits.get(provider) or self.limits.get("") or usual or _USUAL_LIMIT,
            price=self.prices.get(model, price),
            variant=self.variant,
            **rest,
        )

    def local(self, graph: UserGraph | None = None) -> list[Candidate]:
        if not graph:
            return self._ours(in_process, has_its_tools=True)
        if graph.is_ours:
            solver = partial(graph.solver, real=self.real)
            return self._ours(solver, has_its_tools=False, agent=graph.name, code=graph.code)
        self._refuse_controls("a graph that holds its own model")
        # No guard of ours helps that graph, so none may help the controls that stand in for it.
        bare = stand_in_for({"guards": [], "tool_calling": "native"}, controls.SMALL_MODEL, False)
        choices = {name: graph.settings([f"model={name}"]) for name in self._models()}
        return [
            self._candidate(
                name,
                graph.solver(self._shared | choice, self.real),
                GRAPH,
                _GRAPH_LIMIT,
                stand_in=bare,
                agent=graph.name if choice else GRAPH,
                code=graph.code,
            )
            for name, choice in (choices or {graph.name: {}}).items()
        ]

    def _ours(
        self, solver: Callable[[Settings], Solver], has_its_tools: bool, **about: Any
    ) -> list[Candidate]:
        for role in ("helper_model", "reasoner_model"):
            if self.settings.get(role) and (lack := resolve(self.settings[role]).missing):
                raise ValueError(f"The {role} is not set up: {lack}.")
        candidates = []
        for name in self._models() or [default_model()]:
            if name.startswith(controls.PREFIX):
                play = solver(self._shared | {"model": controls.SMALL_MODEL})
                play = controls.controlled(name.removeprefix(controls.PREFIX), play)
                candidates.append(self._candidate(name, play, controls.PREFIX, 1, **about))
            elif lack := _lack(name) if self._only_in_group(name) else resolve(name).missing:
                self.skipped[name] = lack
            else:
                spec = resolve(name)
                candidates.append(
                    self._candidate(
                        name,
                        solver(self._shared | {"model": name}),
                        spec.provider.name,
                        spec.provider.concurrency,
                        spec.price,
                        warm_up=partial(_load, spec),
                        stand_in=stand_in_for(self._shared, name, has_its_tools),
                        **about,
                    )
                )
        return candidates

    def on_server(self, assistant: Assistant, label: str) -> list[Candidate]:
        """With no model named, the assistant's own is measured."""
        self._refuse_controls("a server")
        choices = {name: {"model": name} for name in self._models()} or {label: {}}
        return [
            self._candidate(
                name,
                assistant.solver(self._shared | choice, self.real),
                SERVER,
                price=resolve(name).price if choice else None,
                where={"server": assistant.address, "assistant": label},
                code=assistant.code,
                stand_in=stand_in_for(
                    self._shared, name if choice else controls.SMALL_MODEL, False
                ),
            )
            for name, choice in choices.items()
        ]

    def _refuse_controls(self, place: str) -> None:
        for name in self._models():
            if name.startswith(controls.PREFIX):
                raise ValueError(f"{name} cannot be put into {place}.")


def stand_in_for(settings: Settings, model: str, has_its_tools: bool) -> StandIn:
    if not has_its_tools:
        settings = {key: value for key, value in settings.items() if key != "tools"}
    spec = resolve(model).at(settings.get("reasoning"))  # Refuses a level that the model lacks.
    harness = digest(settings, spec.modes, spec.small, spec.context, spec.thinks)
    return StandIn(in_process(settings | {"model": model}), harness, has_its_tools)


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
    except httpx.HTTPError, ValueError, KeyError:
        return f"start {spec.provider.name}, or set {spec.provider.url_variable}"
    pulled = any(model["id"] == spec.name for model in served)
    return None if pulled else f"run {spec.provider.name} pull {spec.name}"
