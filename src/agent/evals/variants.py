"""Turns `--set` and `--vary` into the settings of each variant."""

from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

Settings = dict[str, Any]


def variants(
    fixed: Sequence[str], varied: Sequence[str], parse: Callable[[Sequence[str]], Settings]
) -> dict[str, Settings]:
    """By label. A key's values are alternatives, and keys multiply."""
    keys = [_key(pair) for pair in fixed]
    for key in keys:
        if keys.count(key) > 1:
            raise ValueError(
                f"--set gives {key} twice. To compare values, write --vary {key}=A --vary {key}=B."
            )
    choices: dict[str, list[str]] = {}
    for pair in dict.fromkeys(varied):
        choices.setdefault(_key(pair), []).append(pair)
    if "model" in choices:
        raise ValueError("Models are compared with --models A,B, not with --vary.")
    if both := choices.keys() & keys:
        raise ValueError(f"{min(both)} is under both --set and --vary. Put each value in a --vary.")
    if lone := [key for key, pairs in choices.items() if pairs == [key]]:
        raise ValueError(f"--vary {lone[0]} is only the default. Add --vary {lone[0]}=VALUE.")
    return {
        ", ".join(map(_label, pairs)): parse([*fixed, *(_read(p) for p in pairs if "=" in p)])
        for pairs in product(*(choices[key] for key in sorted(choices)))
    }


def _key(pair: str) -> str:
    return pair.partition("=")[0]


def _label(pair: str) -> str:
    return pair if "=" in pair else f"{pair}=(default)"


def _read(pair: str) -> str:
    key, _, value = pair.partition("=")
    if not value.startswith("@"):
        return pair
    try:
        return f"{key}={Path(value[1:]).expanduser().read_text(encoding='utf-8-sig').strip()}"
    except (OSError, UnicodeDecodeError) as error:
        raise ValueError(f"Cannot read the file in --vary {pair}: {error}") from None
