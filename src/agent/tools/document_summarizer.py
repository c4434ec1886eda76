"""The `document_summarizer` tool. Text beyond the context is summarised in parts, then again."""

import asyncio
from typing import Annotated

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool

from agent.models.errors import Overflow
from agent.prompts import tools as say
from agent.tools.services import Services
from agent.tools.splitting import split
from agent.words import estimate_tokens

MAX_CHARS = 1_000_000
_PARALLEL_PARTS = 4
_LARGEST_PART, _SMALLEST_PART = 6000, 200  # Tokens.


@tool(description=say.SUMMARIZER)
async def document_summarizer(
    config: RunnableConfig,
    text: Annotated[str, say.TEXT] = "",
    source: Annotated[str, say.SOURCE] = "",
) -> str:
    services = Services.of(config)
    if source.strip() and not text.strip():
        sections, place = await services.library.open(source)
        chosen = (section for section in sections if place in {"", section.place})
        text = "\n\n".join(piece for section in chosen for piece in section.pieces(MAX_CHARS))
    if not text.strip():
        raise ToolException("the text is empty: give a source or a text")
    if len(text) > MAX_CHARS:
        raise ToolException(f"the text is over the limit of {MAX_CHARS:,} characters")
    turns = asyncio.Semaphore(_PARALLEL_PARTS)

    async def summarise(part: str) -> str:
        async with turns:
            return await services.helper(say.summarise(part))

    # Half of the context is left for the instruction and the summary.
    size = min(services.helper_context // 2, _LARGEST_PART)
    while True:
        parts = await asyncio.to_thread(split, text, size, estimate_tokens)
        try:
            # The first goes alone, to learn at the least cost whether this size fits.
            summaries = [
                await summarise(parts[0]),
                *await asyncio.gather(*map(summarise, parts[1:])),
            ]
        except Overflow:
            if (size := min(size, estimate_tokens(text)) // 2) < _SMALLEST_PART:
                raise
            continue
        if len(parts) == 1:
            return summaries[0]
        text, longer = "\n\n".join(summaries), text
        if len(text) > 0.9 * len(longer):
            raise ToolException("the model's summaries did not shorten the text")
