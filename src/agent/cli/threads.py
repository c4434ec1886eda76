"""What the terminal needs of a thread, whether it lives in this process or on a server."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Snapshot:
    values: dict[str, Any]
    pending: dict[str, Any] | None
    """The request for approval at which the thread is paused."""


class Thread(Protocol):
    id: str
    place: tuple[str, str]
    """A label and a text that say what is answering."""

    def stream(self, given: str | dict[str, Any], modes: list[str]) -> Iterator[tuple[str, Any]]:
        """Runs a request, or resumes with decisions. Events are as a local graph gives them."""

    def snapshot(self) -> Snapshot: ...
