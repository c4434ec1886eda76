"""Asks a local server about its model. A name often says nothing, or misleads."""

import asyncio
import re
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import httpx

from agent.models.catalog import Facts, ModelSpec, known_facts
from agent.tls import tls_context

_SECONDS, _LOADING_SECONDS = 2, 300
_FRESH_SECONDS, _RETRY_SECONDS = 300, 30
_CONTEXT_KEYS = ("max_model_len", "context_length", "context_window", "max_input_tokens")

_pool = ThreadPoolExecutor(thread_name_prefix="anyreact-facts")
_asking: dict[tuple[str, str], Future[None]] = {}
_due: dict[tuple[str, str], float] = {}


async def learn_facts(spec: ModelSpec) -> None:
    """Runs that start together share one question, and only the first answer is waited for."""
    key = spec.address
    if spec.provider.hosted or spec.provider.name == "embedded" or spec.missing:
        return
    if time.monotonic() >= _due.get(key, 0):
        _due[key] = float("inf")
        _asking[key] = _pool.submit(_learn, spec)
    if key not in known_facts and not _asking[key].done():
        await asyncio.shield(asyncio.wrap_future(_asking[key]))


def _learn(spec: ModelSpec) -> None:
    ask, wait = _ollama if spec.provider.name == "ollama" else _compatible, _RETRY_SECONDS
    try:
        with httpx.Client(
            headers=spec.provider.headers, timeout=_SECONDS, verify=tls_context()
        ) as server:
            known_facts[spec.address], wait = ask(server, spec), _FRESH_SECONDS
    except httpx.HTTPError, httpx.InvalidURL:
        pass  # The call itself will say what is wrong.
    finally:
        _due[spec.address] = time.monotonic() + wait


def _ollama(server: httpx.Client, spec: ModelSpec) -> Facts:
    root, name = spec.provider.base_url.rstrip("/").removesuffix("/v1"), {"model": spec.name}
    shown = _json(server.post(f"{root}/api/show", json=name))

    def loaded_context() -> Any:
        models = _at(_json(server.get(f"{root}/api/ps")), list, "models") or []
        ours = (m for m in models if _at(m, str, "name") in {spec.name, f"{spec.name}:latest"})
        return _at(next(ours, None), int, "context_length")

    stated = re.search(r"^num_ctx\s+(\d+)", _at(shown, str, "parameters") or "", re.M)
    context = loaded_context() or (int(stated[1]) if stated else None)
    if shown and not context:
        # Ollama picks the context by its memory as it loads a model, which is due now anyway.
        server.post(f"{root}/api/generate", json=name, timeout=_LOADING_SECONDS)
        context = loaded_context()
    abilities = _at(shown, list, "capabilities")
    return Facts(
        parameters=_at(shown, int, "model_info", "general.parameter_count"),
        context=context,
        takes_tools=abilities is None or "tools" in abilities,
    )


def _compatible(server: httpx.Client, spec: ModelSpec) -> Facts:
    listed = _at(_json(server.get(spec.provider.endpoint("models"))), list, "data") or []
    # llama.cpp serves its one model under any name.
    model = next((m for m in listed if _at(m, str, "id") == spec.name or len(listed) == 1), None)
    parameters, props = _at(model, int, "meta", "n_params"), None
    if parameters or _at(model, str, "owned_by") == "llamacpp":
        root = spec.provider.base_url.rstrip("/").removesuffix("/v1")
        props = _json(server.get(f"{root}/props", params={"model": spec.name}))
    contexts = [_at(props, int, "default_generation_settings", "n_ctx")]
    contexts += [_at(model, int, key) for key in _CONTEXT_KEYS]
    return Facts(
        parameters=parameters,
        context=next(filter(None, contexts), None),
        takes_tools=_at(props, bool, "chat_template_caps", "supports_tools") is not False,
        takes_budget=props is not None,
    )


def _json(response: httpx.Response) -> Any:
    if response.is_server_error:  # As while the model is loading.
        response.raise_for_status()
    with suppress(ValueError):
        return response.json() if response.is_success else None
    return None


def _at(value: Any, kind: type, *path: str) -> Any:
    """The value at the path, if it is there and of that kind."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else None
