"""An MCP tool's result, as a message's content and artifact."""

import json
from contextlib import suppress
from typing import Any

from langchain_core.tools import ToolException
from mcp import types

from agent.prompts import tools as say

Block = dict[str, Any]


def converted(result: types.CallToolResult) -> tuple[str | list[Any], Block | None]:
    blocks, data = list(map(_block, result.content)), result.structured_content
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    # A server should repeat its data as text, and many give a mere summary.
    if data and not (texts and (_is_wrapper(data) or any(_holds(t, data) for t in texts))):
        texts.append(json.dumps(data, ensure_ascii=False))
    text = "\n".join(texts)
    if result.is_error:
        raise ToolException(text or say.UNEXPLAINED)
    artifact = {"structured_content": data} if data else None
    if media := [block for block in blocks if block["type"] != "text"]:
        return [*[_text(text)] * bool(text), *media], artifact
    return text or say.NO_CONTENT, artifact


def _is_wrapper(data: Any) -> bool:
    return isinstance(data, dict) and data.keys() == {"result"}


def _holds(text: str, data: Any) -> bool:
    with suppress(ValueError):
        return bool(json.loads(text) == data)
    return False


def _block(part: types.ContentBlock) -> Block:
    match part:
        case types.TextContent():
            return _text(_unescaped(part.text))
        case types.ImageContent() | types.AudioContent():
            return {"type": part.type, "base64": part.data, "mime_type": part.mime_type}
        case types.ResourceLink():
            return _text(f"{part.name}: {part.uri} {part.description or ''}".strip())
    resource = part.resource
    if isinstance(resource, types.TextResourceContents):
        return _text(f"{resource.uri}\n{resource.text}")
    kind, data = resource.mime_type or "application/octet-stream", resource.blob
    if (family := kind.partition("/")[0]) in {"image", "audio"}:
        return {"type": family, "base64": data, "mime_type": kind}
    if kind == "application/pdf":
        return {"type": "file", "base64": data, "mime_type": kind, "filename": "result.pdf"}
    return _text(say.BINARY.format(uri=resource.uri, kind=kind, size=len(data) * 3 // 4))


def _text(text: str) -> Block:
    return {"type": "text", "text": text}


def _unescaped(text: str) -> str:
    """JSON with `\\u` escapes takes several times the tokens, and models misread it."""
    if "\\u" in text:
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(text), ensure_ascii=False)
    return text
