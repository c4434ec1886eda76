"""The operator's settings, which come from the environment and never from a run."""

import os
from pathlib import Path

from platformdirs import user_data_path


def env(name: str) -> str:
    """A variable's value. Blank counts as unset, as in a `.env` copied from the example."""
    return os.environ.get(name, "").strip()


def env_list(name: str) -> list[str]:
    return env(name).replace(",", " ").replace(";", " ").split()


def env_flag(name: str) -> bool:
    return env(name).lower() in {"1", "true", "yes", "on"}


def env_number(name: str, default: float) -> float:
    try:
        return float(env(name) or default)
    except ValueError:
        raise ValueError(f"{name} must be a number, not {env(name)!r}.") from None


def data_dir() -> Path:
    return Path(env("ANYREACT_DATA_DIR") or user_data_path("anyreact")).expanduser()
