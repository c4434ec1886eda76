"""The `query_table` tool: exact totals of a table, with no number retyped."""

import asyncio
from pathlib import PurePosixPath
from typing import Annotated

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool

from agent.prompts import tools as say
from agent.tools.documents.sections import Section
from agent.tools.services import Services


@tool(description=say.QUERY)
async def query_table(
    source: Annotated[str, say.SOURCE], config: RunnableConfig, sql: Annotated[str, say.SQL] = ""
) -> str:
    sections, place = await Services.of(config).library.open(source)
    if not (tables := [one for one in sections if one.header and place in {"", one.place}]):
        raise ToolException(f"{source} holds no table. Read it, and use the calculator")
    name = PurePosixPath(source.partition(",")[0]).stem
    return await asyncio.to_thread(_query, tables, sql.strip(), name)


def _query(tables: list[Section], sql: str, name: str) -> str:
    from agent.tools.documents.querying import query  # DuckDB is slow to import.

    return query(tables, sql, name)
