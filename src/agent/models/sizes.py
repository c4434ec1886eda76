"""Asks a local server how large its model is. A name often says nothing, or misleads."""

import asyncio
import time
from typing import Any

import httpx

from agent.models.catalog import ModelSpec, parameter_counts

_SECONDS = 2
_RETRY_SECONDS = 30
_unanswered: dict[tuple[str, str], float] = {}


async def learn_size(spec: ModelSpec) -> None:
    provider, key = spec.provider, spec.address
    if provider.name not in {"custom", "ollama"} or spec.missing or key in parameter_counts:
        return
    if time.monotonic() < _unanswered.get(key, 0):
        return
    try:
        parameter_counts[key] = await asyncio.to_thread(_count, spec)
    except (httpx.HTTPError, httpx.InvalidURL):
        _unanswered[key] = time.monotonic() + _RETRY_SECONDS


def _count(spec: ModelSpec) -> int | None:
    base, key = spec.provider.base_url.rstrip("/"), spec.provider.key
    options: dict[str, Any] = {
        "headers": {"authorization": f"Bearer {key or 'none'}"},
        "timeout": _SECONDS,
    }
    if spec.provider.name == "ollama":
        url = f"{base.removesuffix('/v1')}/api/show"
        response = httpx.post(url, json={"model": spec.name}, **options)
    else:
        response = httpx.get(f"{base}/models", **options)
    if response.is_server_error:  # As while the model is loading.
        response.raise_for_status()
    try:
        if spec.provider.name == "ollama":
            return int(response.json()["model_info"]["general.parameter_count"])
        listed = response.json()["data"]
        # llama.cpp serves its one model under any name.
        (model,) = [one for one in listed if one["id"] == spec.name or len(listed) == 1]
        return int(model["meta"]["n_params"])
    except (ValueError, KeyError, TypeError):
        return None
