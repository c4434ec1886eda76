"""A real MCP server. It speaks over stdio, or over HTTP when it is given a port."""

import asyncio
import os
import sys

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

port = int(sys.argv[1]) if sys.argv[1:] else 0
server = MCPServer("tickets", log_level="ERROR")
tickets = []
READS = ToolAnnotations(read_only_hint=True)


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
    raise ToolError("the gauge is broken")


if port:
    server.run("streamable-http", port=port)
else:
    server.run("stdio")
