"""Chooses among more tools than a model can be offered. `find_tools` reaches the rest."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool

from agent.ledger import Ledger
from agent.prompts import tools as say
from agent.protocol.toolspec import ToolSpec
from agent.tools.policy import read_only
from agent.tools.search.ranking import Ranking

FINDER = "find_tools"

_FOUND = 5
_SHARE_FOR_ALL, _SHARE_FOR_SOME = 0.6, 0.3
_MOST_SHORTLISTED = 40


def has_room(specs: Mapping[str, ToolSpec], context: int, limit: int | None) -> bool:
    is_few = limit is None or len(specs) <= limit
    return is_few and sum(spec.tokens for spec in specs.values()) <= context * _SHARE_FOR_ALL


class Shortlist:
    def __init__(self, specs: Mapping[str, ToolSpec]) -> None:
        self._specs = dict(specs)
        names = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name) for name in specs)
        manuals = (spec.manual for spec in specs.values())
        self._ranking = Ranking([f"{n} {n} {m}" for n, m in zip(names, manuals, strict=True)])
        self.finder = self._finder()
        self._finder_spec = ToolSpec.of(self.finder)

    def _ranked(self, query: str, count: int) -> list[str]:
        names = list(self._specs)
        return [names[index] for index in self._ranking.best(query, count)]

    def _finder(self) -> BaseTool:
        async def find(query: str) -> tuple[str, dict[str, Any]]:
            found = [name for name in self._specs if name in query.replace(",", " ").split()]
            found = found or self._ranked(query, _FOUND)
            lines = (f"- {name}: {self._specs[name].summary}" for name in found)
            text = say.FOUND.format(tools="\n".join(lines)) if found else say.NONE_FOUND
            return text, {"tools": found}

        return read_only(
            StructuredTool.from_function(
                coroutine=find,
                name=FINDER,
                description=say.FIND_TOOLS.format(count=len(self._specs)),
                response_format="content_and_artifact",
            )
        )

    def offered(self, ledger: Ledger, required: Iterable[str], context: int) -> dict[str, ToolSpec]:
        """Those that were found or used come first, and then those nearest to the request."""
        calls = reversed([*ledger.earlier_calls[-_FOUND:], *ledger.calls])
        met = [name for call in calls for name in (call.details.get("tools") or [call.tool])]
        wanted = [*required, *met, *self._ranked(ledger.request[:4000], _MOST_SHORTLISTED)]
        room, chosen = context * _SHARE_FOR_SOME, set[str]()
        for name in wanted:
            spec = self._specs.get(name) if isinstance(name, str) else None
            is_open = len(chosen) < _MOST_SHORTLISTED and name not in chosen
            if spec and is_open and (spec.tokens <= room or not chosen):
                chosen.add(name)
                room -= spec.tokens
        kept = {name: spec for name, spec in self._specs.items() if name in chosen}
        return {FINDER: self._finder_spec} | kept
