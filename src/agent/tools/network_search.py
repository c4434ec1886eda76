"""The `network_search` tool."""

from dataclasses import asdict
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool

from agent.prompts import tools as say
from agent.tools.services import Services


@tool(description=say.SEARCH, response_format="content_and_artifact")
async def network_search(query: str, config: RunnableConfig) -> tuple[str, dict[str, Any]]:
    if not query.strip():
        raise ToolException("the query is empty")
    hits = await Services.of(config).search(query)
    return "\n".join(map(str, hits)) or say.NO_RESULTS, {"hits": [asdict(hit) for hit in hits]}
