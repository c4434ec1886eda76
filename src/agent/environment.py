"""The operator's settings, which come from the environment and never from a run."""

import os
import re
from datetime import timedelta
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


def retention() -> timedelta | None:
    """How long an idle thread is kept."""
    days = env_number("ANYREACT_RETENTION_DAYS", 0)
    return timedelta(days) if days > 0 else None


def is_development() -> bool:
    """`langgraph dev` sets this, and lets no `.env` change it."""
    return env("LANGSMITH_LANGGRAPH_API_VARIANT") == "local_dev"


def data_dir() -> Path:
    return Path(env("ANYREACT_DATA_DIR") or user_data_path("anyreact")).expanduser()


def private_file(name: str | Path) -> Path:
    """A file in the data folder, or at a whole path. If it is new, only its owner can read it."""
    path = data_dir() / name
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if not path.exists():
        path.touch(mode=0o600)
    return path


def without_secrets(text: str) -> str:
    """An error's text, less any key, token or URL password that the environment holds."""
    for name, value in os.environ.items():
        secrets = re.findall(r"://[^/@:]*:([^/@]+)@", value)
        if re.search("KEY|TOKEN|SECRET|PASSWORD", name):
            secrets += [value.strip(), *re.findall(r"[^\s,:]{16,}", value)]
        for secret in secrets:
            # A short one would also match ordinary words.
            text = text.replace(secret, "[secret]") if len(secret) >= 8 else text
    return text
