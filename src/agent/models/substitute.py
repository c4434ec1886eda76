"""Lets an evaluation put a control in the place of every model, with all else unchanged."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from langchain_core.language_models import BaseChatModel

substitute: ContextVar[BaseChatModel | None] = ContextVar("substitute", default=None)


@contextmanager
def substituted(model: BaseChatModel) -> Iterator[None]:
    token = substitute.set(model)
    try:
        yield
    finally:
        substitute.reset(token)
