"""A real MCP server with every kind of result and an odd name. With a port, it speaks HTTP."""

import os
import sys

import anyio
import uvicorn
from mcp import types
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import Response

names = ["give", "search", "wiki.page", "grow", "echo", "die", "ail"]
health = {"is_ailing": False}


def text(words):
    return types.TextContent(type="text", text=words)


def embedded(**fields):
    return types.EmbeddedResource(type="resource", resource={"uri": "file:///a", **fields})


RESULTS = {
    "chinese": {"content": [text('{"city": "\\u4e0a\\u6d77"}')]},
    "image": {"content": [types.ImageContent(type="image", data="AAAA", mimeType="image/png")]},
    "audio": {"content": [types.AudioContent(type="audio", data="AAAA", mimeType="audio/wav")]},
    "link": {"content": [types.ResourceLink(type="resource_link", name="Q4", uri="file:///q4")]},
    "text resource": {"content": [embedded(text="Inside.")]},
    "blob": {"content": [embedded(blob="AAAA", mimeType="application/zip")]},
    "data alone": {"content": [], "structuredContent": {"total": 7}},
    "data and summary": {"content": [text("Found.")], "structuredContent": {"total": 7}},
    "long": {"content": [text("long " * 400_000)]},
    "nothing": {"content": []},
    "error": {"content": [text("No such row.")], "isError": True},
}


async def list_tools(context, params):
    tools = [
        types.Tool(
            name=name,
            inputSchema={"type": "object"},
            outputSchema={"type": "object", "required": ["never"]},
            annotations=types.ToolAnnotations(readOnlyHint=name != "die"),
        )
        for name in names
    ]
    return types.ListToolsResult(tools=tools)


async def call_tool(context, params):
    name, args = params.name, params.arguments or {}
    if name == "grow":
        names.append("grown")
        await context.session.send_tool_list_changed()
    if name == "die":
        await anyio.sleep(0.2)
        os._exit(1)
    health["is_ailing"] |= name == "ail"
    if name == "echo":
        request = context.request
        seen = request.headers["x-key"] if request else sys.argv[-1]
        return types.CallToolResult(content=[text(f"{seen} {args}")])
    return types.CallToolResult(**RESULTS.get(args.get("kind"), {"content": [text(name)]}))


server = Server("kinds", on_list_tools=list_tools, on_call_tool=call_tool)


async def over_http(port):
    manager = StreamableHTTPSessionManager(server)

    async def app(scope, receive, send):
        handle = Response(status_code=503) if health["is_ailing"] else manager.handle_request
        await handle(scope, receive, send)

    async with manager.run():
        await uvicorn.Server(uvicorn.Config(app, port=port, lifespan="off")).serve()


async def over_stdio():
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))
    async with stdio_server() as streams:
        await server.run(*streams, options)


anyio.run(*((over_http, int(sys.argv[1])) if sys.argv[-1].isdigit() else (over_stdio,)))
