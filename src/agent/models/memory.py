"""Whether this machine has the memory for an embedded model, asked before any download."""

import psutil

from agent.models.errors import ModelError

_GB = 1_000_000_000
# The bytes of each preset's weights, largest first.
_PRESETS = {"smollm3-3b": 6.2 * _GB, "smollm2-1.7b": 3.5 * _GB, "smollm2-360m": 0.8 * _GB}
# Quantising holds all the weights, and the largest of them again in 32 bits. A GGUF file is
# quantised already, but running it takes room for the prompts' caches.
_FACTOR, _MARGIN = 1.2, 0.4 * _GB


def check_room(name: str, weights: int) -> None:
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    if _needed(weights) <= free:
        return
    fitting = next((preset for preset, size in _PRESETS.items() if _needed(size) <= free), None)
    raise ModelError(
        "refused",
        f"{name} needs about {_needed(weights) / _GB:.1f} GB of memory for its first start, and "
        f"{free / _GB:.1f} GB are free. Close other programs, or name "
        f"{f'a model that fits, such as {fitting}' if fitting else 'a hosted model'}.",
    )


def _needed(weights: float) -> float:
    return weights * _FACTOR + _MARGIN
