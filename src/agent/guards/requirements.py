"""A requirement: one side effect that the request asks for."""

from dataclasses import dataclass
from typing import Any

from agent.words import is_identifier, mentions, plain_values

NO_TOOL = "none"


@dataclass(frozen=True)
class Requirement:
    step: str
    """In words, for the model and the user."""
    tool: str
    argument: str = ""
    target: str = ""
    """The value of `argument` that says whom or what it is for, if the user wrote one."""
    condition: str = ""
    many: bool = False
    """It takes a number of calls that the request does not give."""
    missing: str = ""
    """What the user has yet to say before it can be done."""

    def is_on_target(self, args: dict[str, Any]) -> bool:
        given = plain_values(args.get(self.argument, args))
        if not self.target or any(mentions(value, self.target) for value in given):
            return True
        # A name is often swapped for an id or shortened, which code cannot tell from a mistake.
        return not is_identifier(self.target) and any(
            is_identifier(value) or mentions(self.target, value) for value in given
        )
