"""The `network_search` tool."""

from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool

from agent.prompts import tools as say
from agent.tools.search.hits import Found
from agent.tools.services import Services

_MAX_NAMED = 5


@tool(description=say.SEARCH, response_format="content_and_artifact")
async def network_search(
    query: Annotated[str, say.KEYWORDS], config: RunnableConfig
) -> tuple[str, dict[str, Any]]:
    if not query.strip():
        raise ToolException("the query is empty")
    hits = await Services.of(config).search(query)
    text = "\n".join(map(str, hits)) or say.NO_RESULTS
    artifact: dict[str, Any] = {"hits": [asdict(hit) for hit in hits]}
    tables = (hit for hit in hits if hit.is_table and hit.source == hits[0].source)
    if table := next((hit for hit in tables if any(map(str.isdigit, hit.text))), None):
        source = ", ".join(filter(None, [table.source, table.place]))
        artifact["opened_by"] = ["query_table", {"source": source}]
    if isinstance(hits, Found) and hits.skipped:
        named = "; ".join(
            f"{name} ({why})" for name, why in islice(hits.skipped.items(), _MAX_NAMED)
        )
        artifact["skipped"] = say.SKIPPED.format(count=len(hits.skipped), named=named)
        text = f"{text}\n{artifact['skipped']}"
    return text, artifact
