"""The `read_document` tool."""

import asyncio
from typing import Annotated

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool

from agent.prompts import tools as say
from agent.tools.documents.sections import Section
from agent.tools.services import Services
from agent.words import estimate_tokens

_LARGEST_PART = 12_000  # Tokens, and so within the limit of a result.


@tool(description=say.READ)
async def read_document(
    source: Annotated[str, say.SOURCE], config: RunnableConfig, part: Annotated[int, say.PART] = 1
) -> str:
    services = Services.of(config)
    sections, place = await services.library.open(source)
    chosen = [section for section in sections if place in {"", section.place}]
    parts = await asyncio.to_thread(_parts, chosen, min(services.context // 4, _LARGEST_PART))
    if not 1 <= part <= len(parts):
        raise ToolException(f"{source} has {len(parts)} parts" if parts else f"{source} is empty")
    more = say.MORE_PARTS.format(part=part, count=len(parts)) if parts[1:] else ""
    return f"{parts[part - 1]}\n{more}".strip()


def _parts(sections: list[Section], size: int) -> list[str]:
    parts: list[list[str]] = []
    used, place = size, ""
    for section in sections:
        for piece in section.pieces(size, estimate_tokens):
            if used + (tokens := estimate_tokens(piece)) > size:
                parts.append([])
                used, place = 0, ""
            parts[-1].append(f"[{section.place}]\n{piece}" if section.place != place else piece)
            used, place = used + tokens, section.place
    return ["\n\n".join(pieces) for pieces in parts]
