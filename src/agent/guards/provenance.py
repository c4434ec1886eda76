"""Where a call's arguments came from."""

from typing import Any

from agent.guards.context import GuardContext
from agent.words import identifiers, mentions, plain_values

USER, MODEL = "user", "model"


class Sources:
    def __init__(self, context: GuardContext) -> None:
        calls = [*context.ledger.earlier_calls, *context.ledger.calls]
        self._texts = [(USER, context.written)]
        self._texts += [(call.tool, call.result.text) for call in reversed(calls) if call.succeeded]

    def of(self, value: Any) -> str:
        """`user`, the name of the tool that returned it, or `model`."""
        found = [self._holder(one) for one in plain_values(value)]
        if not found or None in found:
            return MODEL
        return next((name for name in found if name and name != USER), USER)

    def unseen(self, value: Any) -> list[str]:
        """The ids, addresses and amounts in it that neither a person nor a tool gave."""
        tokens = [token for one in plain_values(value) for token in identifiers(one)]
        return [token for token in dict.fromkeys(tokens) if not self._holder(token)]

    def _holder(self, value: str) -> str | None:
        return next((name for name, text in self._texts if mentions(text, value)), None)
