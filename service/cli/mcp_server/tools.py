"""Describes the tools, and the rules of the game, to an agent that knows nothing else.

Some hosts do not pass a server's instructions on, so the tools' descriptions have the rules too.
"""

from collections.abc import Callable
from typing import NamedTuple

from mcp.types import Tool, ToolAnnotations

from service.cli.mcp_server.arguments import BoardArguments, CellArguments, ToolArguments
from service.cli.mcp_server.session import AgentSession

_RULES = (
    "Minesweeper is played on a grid of hidden cells, some of which hold mines. You win by opening "
    "every cell that has no mine, and you lose if you open a mine. An open cell shows how many of "
    "its up to 8 neighbours, diagonals included, are mines."
)
_ADVICE = (
    "Call new_game, and then call reveal until you have won or lost. Rows and columns count from 0 "
    "at the top left, and a cell is written (row,col). If a number touches only as many unopened "
    "cells as it shows, they are all mines. If you know all the mines that a number touches, its "
    "other neighbours are safe. Comparing nearby numbers proves more. Guess only if no cell is "
    "provably safe. Each move answers with the new board. You may send several calls at once, and "
    "they are played in order."
)
_TOURNAMENT = (
    "You are in a tournament, and have one try at each of its boards. The entrant with the most "
    "wins ranks first. Keep playing until you are told that no boards are left."
)


class GameTool(NamedTuple):
    run: Callable[..., str]
    arguments: type[ToolArguments]
    title: str
    description: str
    is_read_only: bool = False
    is_destructive: bool = False
    is_idempotent: bool = False

    def listing(self) -> Tool:
        return Tool(
            name=self.run.__name__,
            title=self.title,
            description=self.description,
            input_schema=self.arguments.input_schema(),
            annotations=ToolAnnotations(
                read_only_hint=self.is_read_only,
                destructive_hint=self.is_destructive,
                idempotent_hint=self.is_idempotent or self.is_read_only,
                open_world_hint=False,
            ),
        )


def instructions(session: AgentSession) -> str:
    return "\n\n".join([_RULES, _ADVICE, *([_TOURNAMENT] if session.tournament else [])])


def tools_of(session: AgentSession, *, hints: bool) -> dict[str, GameTool]:
    tools = [
        _new_game(session),
        GameTool(
            session.show_board,
            ToolArguments,
            "Show the board",
            "Shows the current Minesweeper board and the game's status. Every move shows them too.",
            is_read_only=True,
        ),
        GameTool(
            session.reveal,
            CellArguments,
            "Reveal a cell",
            "Opens one hidden cell, and shows the board. If the cell is a mine, you lose. "
            "Otherwise it shows how many of its neighbours are mines, and a 0 opens its neighbours "
            "too. A game's first reveal is never a mine. A flagged cell is not opened.",
            is_destructive=True,
            is_idempotent=True,
        ),
        GameTool(
            session.flag,
            CellArguments,
            "Set or remove a flag",
            "Puts a flag on a hidden cell that you believe is a mine, or removes the flag if the "
            "cell has one. A flag is only your own note: it is not checked, and you need none to "
            "win.",
        ),
        GameTool(
            session.chord,
            CellArguments,
            "Open around a number",
            "Opens all the unflagged neighbours of an open number at once. Give the cell of the "
            "number, which must have exactly that many flags next to it. If one of those flags is "
            "wrong, this opens a mine and you lose.",
            is_destructive=True,
            is_idempotent=True,
        ),
        GameTool(
            session.review,
            ToolArguments,
            "Review the game",
            "Explains your mistakes in the game that has just ended, and says whether a loss was "
            "bad luck. Call it before you call new_game again.",
            is_read_only=True,
        ),
    ]
    if hints and not session.tournament:
        description = (
            "Names a cell that is provably safe, or else the best guess, and explains why. It does "
            "not open the cell."
        )
        tools.insert(-1, GameTool(session.hint, ToolArguments, "Get a hint", description))
    return {tool.run.__name__: tool for tool in tools}


def _new_game(session: AgentSession) -> GameTool:
    if session.tournament:
        description = (
            "Shows your next board in the tournament. If you have an unfinished board, you get "
            f"that one again, because a board cannot be skipped. {_RULES}"
        )
        return GameTool(session.new_game, ToolArguments, "Get the next board", description)
    description = (
        "Starts a game and shows its board. If the current game is unfinished, you give it up. "
        f"{_RULES}"
    )
    return GameTool(
        session.new_game, BoardArguments, "Start a game", description, is_destructive=True
    )
