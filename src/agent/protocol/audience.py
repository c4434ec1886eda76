"""Who sees what of a model call.

Traces and usage counters see the real request, once. A client's stream sees only the clean message.
"""

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler, BaseCallbackManager
from langchain_core.runnables import RunnableConfig, ensure_config

NO_STREAM = "nostream"


def _is_stream(handler: BaseCallbackHandler) -> bool:
    return hasattr(handler, "tap_output_aiter")  # LangChain's own mark of such a handler.


def offstage(config: RunnableConfig | None, name: str | None = None) -> RunnableConfig:
    """The config for work that is traced, but that no client may see."""
    whole = ensure_config(config)
    callbacks: Any = whole.get("callbacks")
    if isinstance(callbacks, list):
        callbacks = [handler for handler in callbacks if not _is_stream(handler)]
    elif callbacks and (streams := list(filter(_is_stream, callbacks.handlers))):
        callbacks = callbacks.copy()
        for handler in streams:
            callbacks.remove_handler(handler)
    whole |= {"callbacks": callbacks, "tags": [*whole.get("tags", []), NO_STREAM]}
    return whole | {"run_name": name} if name else whole


def streams[Manager: BaseCallbackManager](
    config: RunnableConfig, tags: list[str], kind: type[Manager]
) -> Manager | None:
    """A manager for the clients' streams alone, if any is listening."""
    callbacks = config.get("callbacks") or []
    parent = None if isinstance(callbacks, list) else callbacks
    handlers = list(
        filter(_is_stream, callbacks if isinstance(callbacks, list) else callbacks.handlers)
    )
    tags = [*config.get("tags", []), *(parent.inheritable_tags if parent else []), *tags]
    if not handlers or NO_STREAM in tags:
        return None
    return kind(
        handlers,
        parent_run_id=parent and parent.parent_run_id,
        tags=tags,
        metadata={**(parent.inheritable_metadata if parent else {}), **config.get("metadata", {})},
    )
