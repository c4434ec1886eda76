"""The file that lists MCP servers, in the form that desktop clients and editors share."""

import os
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")


class Unset(ValueError):
    pass


class Entry(BaseModel):
    command: str | None = None
    args: list[str] = []
    env: dict[str, str] | None = None
    cwd: str | None = None
    url: str | None = None
    headers: dict[str, str] | None = None
    transport: Literal["stdio", "http", "streamable_http", "streamable-http", "sse"] = Field(
        "http", validation_alias=AliasChoices("transport", "type")
    )
    disabled: bool = False
    enabled: bool = True
    read_only: list[str] | None = Field(None, alias="readOnly")
    auto_approve: list[str] = Field([], alias="autoApprove")

    @model_validator(mode="after")
    def _has_address(self) -> Entry:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self

    def expanded(self) -> Entry:
        """With each `${NAME}` replaced from the environment."""
        return self.model_copy(update=_expanded(self.model_dump()))


class _File(BaseModel):
    servers: dict[str, Entry] = Field(validation_alias=AliasChoices("mcpServers", "servers"))


def _expanded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _expanded(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_expanded, value))
    return _VARIABLE.sub(_value_of, value) if isinstance(value, str) else value


def _value_of(variable: re.Match[str]) -> str:
    name, default = variable.groups()
    if (value := os.environ.get(name) or default) is None:
        raise Unset(f"{name} is not set")
    return value


def read_entries(path: Path) -> dict[str, Entry]:
    """Those that are switched on."""
    try:
        servers = _File.model_validate_json(path.expanduser().read_text("utf-8-sig")).servers
        return {name: one for name, one in servers.items() if one.enabled and not one.disabled}
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
    except UnicodeDecodeError:
        problem = "it must be saved as UTF-8"
    except OSError as error:
        problem = str(error.strerror)
    raise ValueError(f"Cannot use the file in ANYREACT_MCP_CONFIG: {problem}.")
