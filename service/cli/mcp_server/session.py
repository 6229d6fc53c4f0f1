"""Keeps an agent's current game, and carries out the tools on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event
from typing import Any, TypeVar

from minesweeper import ApiError, Client, Game

from service.cli.bot_account import CLIENT_ERRORS
from service.cli.mcp_server import board_text, coaching, wrong_moves
from service.cli.mcp_server.errors import ToolError
from service.cli.mcp_server.tournament import AgentTournament
from service.engine.status import OVER, Status
from service.engine.view import FLAG
from service.errors import Code

_Reply = TypeVar("_Reply")


class AgentSession:
    """Each tool is the method of that name. Call the methods one at a time."""

    def __init__(self, client: Client, tournament: AgentTournament | None = None) -> None:
        self._client = client
        self.tournament = tournament
        # This is the game as the agent last saw it. Moves are checked against this state, and not
        # against a fresh one. So if a call fails after the service has set a flag, the agent's
        # repeat sets that flag again and does not remove it.
        self._seen: Game | None = None

    @contextmanager
    def answering(self, cancelled: Event) -> Iterator[None]:
        """Wraps one call. If the host cancels it, the agent does not see the resulting board."""
        before = self._seen
        try:
            yield
        finally:
            if cancelled.is_set() and before and self._seen and self._seen.id == before.id:
                self._seen = before

    def new_game(self, **options: Any) -> str:
        if self.tournament:
            game = self.tournament.next_board()
            title = f"Board {game.board_number} of {self.tournament.boards}"
            news = f"{title} has {board_text.size(game)}."
            if game.status is not Status.READY:
                news += " You have started it already, and must finish it to get another board."
        else:
            game = self._client.new_game(**options, protect_flags=True)
            news = f"The new game has {board_text.size(game)}."
        if game.no_guess:
            news += " It can be solved without guessing."
        if game.start and game.status is Status.READY:
            row, col = game.start.row, game.start.col
            before, game = game, self._client.reveal(game.id, row, col)
            news += (
                f" Its starting cell, {board_text.place(row, col)}, was revealed for you. "
                f"{board_text.opened_cells(before, game)}"
            )
        # The old game is given up last, so that a call which fails leaves it as it was.
        if not self.tournament and self._seen and self._seen.status is Status.PLAYING:
            with suppress(*CLIENT_ERRORS):
                self._client.resign(self._seen.id)
            news = f"You gave up the unfinished game. {news}"
        return self._show(game, news)

    def show_board(self) -> str:
        game = self._ask(self._client.get_game)
        return self._show(game, f"The board has {board_text.size(game)}.")

    def reveal(self, row: int, col: int) -> str:
        wrong_moves.check_reveal(self._current(), row, col)
        return self._open(self._client.reveal, row, col)

    def chord(self, row: int, col: int) -> str:
        wrong_moves.check_chord(self._current(), row, col)
        return self._open(self._client.chord, row, col)

    def flag(self, row: int, col: int) -> str:
        before, cell = self._current(), board_text.place(row, col)
        wrong_moves.check_flag(before, row, col)
        if before.board[row][col] == FLAG:
            game = self._ask(self._client.unflag, row, col)
            return self._show(game, f"Removed the flag from {cell}.")
        game = self._ask(self._client.flag, row, col)
        if game.board[row][col] == FLAG:
            return self._show(game, f"Flagged {cell}.")
        return self._show(game, f"{cell} has been opened meanwhile, so it was not flagged.")

    def hint(self) -> str:
        wrong_moves.require_unfinished(self._current())
        hint = self._ask(self._client.hint)
        return coaching.advice_text(self._ask(self._client.get_game), hint)

    def review(self) -> str:
        game = self._ask(self._client.get_game)
        if game.status not in OVER:
            raise ToolError(
                "The game is not over, so it cannot be reviewed yet. Play on with reveal, flag and "
                "chord until you win or lose."
            )
        return coaching.review_text(game, self._ask(self._client.review))

    def _current(self) -> Game:
        if self._seen is None:
            raise ToolError("There is no game yet. Call new_game first.")
        return self._seen

    def _open(self, move: Callable[[str, int, int], Game], row: int, col: int) -> str:
        before, game = self._current(), self._ask(move, row, col)
        return self._show(game, board_text.opened_cells(before, game))

    def _ask(self, method: Callable[..., _Reply], *cell: int) -> _Reply:
        """Calls one of the client's methods on the current game."""
        before = self._current()
        try:
            return method(before.id, *cell)
        except ApiError as error:
            if error.code == Code.GAME_NOT_FOUND:
                self._seen = None
                raise ToolError("The game has been deleted. Call new_game for another.") from None
            if error.code == Code.GAME_OVER and error.game:
                news = f"The game had already ended. {board_text.opened_cells(before, error.game)}"
                raise ToolError(self._show(error.game, news)) from None
            raise

    def _show(self, game: Game, news: str) -> str:
        self._seen = game
        text = f"{news}\n\n{board_text.position(game)}"
        if game.status not in OVER:
            return text
        if self.tournament:
            return f"{text} {self.tournament.after_game()}"
        return f"{text} Call new_game to play again."
