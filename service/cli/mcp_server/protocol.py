"""Serves the tools over the Model Context Protocol.

This uses the SDK's low-level `Server`. Its `MCPServer` would run calls side by side, and would
answer a bad argument with pydantic's message, which does not tell an agent what to send.
"""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib.metadata import version
from threading import Event

from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.types import (
    INVALID_PARAMS,
    CallToolRequestParams,
    CallToolResult,
    ListToolsResult,
    TextContent,
)

from service.cli.bot_account import CLIENT_ERRORS
from service.cli.mcp_server.errors import ToolError, explain_failure
from service.cli.mcp_server.session import AgentSession
from service.cli.mcp_server.tools import GameTool, instructions, tools_of


def create_server(session: AgentSession, *, hints: bool) -> Server[Executor]:
    tools = tools_of(session, hints=hints)

    async def list_tools(_context: object, _params: object) -> ListToolsResult:
        return ListToolsResult(tools=[tool.listing() for tool in tools.values()])

    async def call_tool(
        context: ServerRequestContext[Executor], params: CallToolRequestParams
    ) -> CallToolResult:
        if params.name not in tools:
            cause = "Hints are turned off" if params.name == "hint" else "There is no such tool"
            message = f"{cause}. The tools are {', '.join(tools)}."
            raise MCPError(INVALID_PARAMS, message)
        cancelled = Event()

        def call() -> CallToolResult:
            with session.answering(cancelled):
                return _call(tools[params.name], params.arguments or {})

        try:
            return await asyncio.wrap_future(context.lifespan_context.submit(call))
        except asyncio.CancelledError:
            cancelled.set()
            raise

    return Server(
        "minesweeper",
        title="Minesweeper",
        version=version("minesweeper-service"),
        instructions=instructions(session),
        lifespan=_one_thread,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve_stdio(server: Server[Executor]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


@asynccontextmanager
async def _one_thread(_server: object) -> AsyncIterator[Executor]:
    """Yields the thread that plays the calls one at a time, in the order of their arrival.

    A lock would not do, because a cancelled call would release it while its move is still running.
    """
    executor = ThreadPoolExecutor(max_workers=1)
    try:
        yield executor
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _call(tool: GameTool, given: dict[str, object]) -> CallToolResult:
    try:
        arguments = tool.arguments.read(given).model_dump(exclude_none=True)
        text, is_error = tool.run(**arguments), False
    except ToolError as error:
        text, is_error = str(error), True
    except CLIENT_ERRORS as error:
        text, is_error = explain_failure(error), True
    return CallToolResult(content=[TextContent(text=text)], is_error=is_error)
