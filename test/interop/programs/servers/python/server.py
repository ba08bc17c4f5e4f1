"""A server on FastMCP, or on either major version of the official SDK.

With a port it serves each HTTP transport below a path of its own, and else stdio.
"""

import sys
from contextlib import AsyncExitStack, asynccontextmanager

from pydantic import BaseModel

library, *port = sys.argv[1:]
if library == "fastmcp":
    from fastmcp import Context, FastMCP as Server
    from fastmcp.exceptions import ToolError
elif library == "sdk1":
    from mcp.server.fastmcp import Context, FastMCP as Server
    from mcp.server.fastmcp.exceptions import ToolError
else:
    from mcp.server.mcpserver import Context, MCPServer as Server
    from mcp.server.mcpserver.exceptions import ToolError


class Total(BaseModel):
    sum: int


def new_server(**settings):
    server = Server("python", **settings)

    @server.tool()
    def add(a: int, b: int) -> Total:
        return Total(sum=a + b)

    @server.tool()
    def fail() -> str:
        raise ToolError("Out of paper")

    @server.tool()
    async def count(ctx: Context) -> str:
        await ctx.report_progress(1, 2)
        return "Counted"

    @server.resource("note://hello")
    def hello() -> str:
        return "Grüße"

    @server.prompt()
    def greet(name: str) -> str:
        return f"Greet {name}"

    return server


def http_app(stateless):
    if library == "fastmcp":
        return new_server().http_app(stateless_http=stateless)
    if library == "sdk1":
        return new_server(stateless_http=stateless).streamable_http_app()
    return new_server().streamable_http_app(stateless_http=stateless)


def serve():
    import uvicorn
    from starlette.applications import Starlette
    from starlette.routing import Mount

    sse = new_server().http_app(transport="sse") if library == "fastmcp" else new_server().sse_app()
    apps = {"/stateful": http_app(False), "/stateless": http_app(True), "/sse": sse}

    @asynccontextmanager
    async def lifespan(_):
        async with AsyncExitStack() as stack:
            for app in apps.values():
                await stack.enter_async_context(app.router.lifespan_context(app))
            yield

    routes = [Mount(path, app) for path, app in apps.items()]
    uvicorn.run(Starlette(routes=routes, lifespan=lifespan), host="127.0.0.1", port=int(port[0]))


if port:
    serve()
else:
    new_server().run()
