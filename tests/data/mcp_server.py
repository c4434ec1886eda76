"""A real MCP server. It speaks over stdio, or over HTTP when it is given a port."""

import asyncio
import os
import sys

from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations

port = int(sys.argv[1]) if sys.argv[1:] else 0
server = FastMCP("tickets", port=port, log_level="ERROR")
tickets = []
READS = ToolAnnotations(readOnlyHint=True)


@server.tool()
def create_ticket(title: str) -> str:
    """Creates a support ticket."""
    if title == "crash":
        os._exit(1)
    tickets.append(title)
    return f"Created ticket {len(tickets)}."


@server.tool(annotations=READS)
def list_tickets() -> str:
    """Lists the tickets."""
    return ", ".join(tickets) or "None."


@server.tool(annotations=READS)
async def gauge(seconds: float) -> str:
    """Waits, and then fails."""
    await asyncio.sleep(seconds)
    raise RuntimeError("the gauge is broken")


server.run("streamable-http" if port else "stdio")
