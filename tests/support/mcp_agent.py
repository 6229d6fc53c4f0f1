"""This module calls the MCP server's tools through the official client, as an agent's host does."""

import asyncio
import re
from contextlib import ExitStack

from anyio.from_thread import start_blocking_portal
from minesweeper import best_moves


def board_in(text):
    """Reads the board in a tool's answer, and returns it in the service's notation."""
    rows = re.findall(r"^row \d+:(.*)", re.sub(r"\|c\d+:", "", text), re.MULTILINE)
    return [row.translate(str.maketrans("?F", "*#", " ")) for row in rows]


class Agent:
    """`server` is an MCP server in this process, or the parameters for starting one."""

    def __init__(self, server, **options):
        from mcp import Client

        self.client = Client(server, **options)
        self.transcript = []

    def __enter__(self):
        with ExitStack() as stack:
            self.portal = stack.enter_context(start_blocking_portal())
            stack.enter_context(self.portal.wrap_async_context_manager(self.client))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    async def send(self, tool, *cell, **arguments):
        """Returns whether the call failed, and its text."""
        arguments |= dict(zip(("row", "col"), cell, strict=False))
        result = await self.client.call_tool(tool, arguments)
        [content] = result.content
        self.transcript.append(content.text)
        return result.is_error, content.text

    def together(self, *calls):
        async def send_all():
            return await asyncio.gather(*(self.send(*call) for call in calls))

        return self.portal.call(send_all)

    def do(self, tool, *cell, **arguments):
        is_error, text = self.portal.call(lambda: self.send(tool, *cell, **arguments))
        assert not is_error, text
        return text

    def refused(self, tool, *cell, **arguments):
        is_error, text = self.portal.call(lambda: self.send(tool, *cell, **arguments))
        assert is_error, text
        return text

    def play(self, mines, **options):
        """Plays a new game to its end from the tools' text alone, and returns the last answer."""
        text = self.do("new_game", **options)
        while "Status:" in text:
            text = self.do("reveal", *best_moves(board_in(text), mines)[0])
        return text
