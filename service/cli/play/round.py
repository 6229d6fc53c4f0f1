"""Plays one game in the terminal, from the first move to the end."""

from contextlib import suppress

from minesweeper import ApiError, Client, Game, OutcomeUnknown
from minesweeper._addresses import path_of

from service.cli.play import drawing, messages, terminal
from service.cli.play.commands import BadLine, Keyword, TypedMove, parse
from service.cli.play.connection import refusal_in
from service.engine.status import OVER, Status
from service.errors import Code
from service.features.coach.schemas import Advice, Analysis, ReviewedMove
from service.features.games.move_schemas import MoveAction
from service.solver.verdicts import Verdict
from service.wording import Message, Plural

_MOVES = {
    MoveAction.REVEAL: Client.reveal,
    MoveAction.FLAG: Client.flag,
    MoveAction.UNFLAG: Client.unflag,
    MoveAction.CHORD: Client.chord,
}


class Round:
    def __init__(self, client: Client, game: Game) -> None:
        self._client = client
        self._game = game
        self._board_before_move = game.board
        self._left = False
        # Whether the review of a loss found a move to practise.
        self.has_mistake = False

    def play(self) -> Game:
        """Plays until the game ends or the player leaves, and returns the game's last state."""
        if self._game.status is Status.READY and (start := self._game.start):
            place = messages.place(start.row, start.col)
            terminal.say(Message("The start cell is opened for you: {place}.", place=place))
            self._attempt(TypedMove(MoveAction.REVEAL, start.row, start.col))
        else:
            self._show_board()
        if self._in_progress():
            terminal.say(messages.OPENING)
        while self._in_progress():
            try:
                self._attempt(parse(terminal.ask(Message("Move> "))))
            except BadLine as error:
                terminal.say(error.advice)
        self._announce_end()
        return self._game

    def _in_progress(self) -> bool:
        return not self._left and self._game.status not in OVER

    def _attempt(self, typed: TypedMove | Keyword) -> None:
        try:
            match typed:
                case TypedMove():
                    self._move(typed)
                case Keyword.HINT:
                    self._hint()
                case Keyword.ODDS:
                    self._odds()
                case Keyword.BOARD:
                    self._show_board()
                case Keyword.HELP:
                    terminal.show(messages.HELP)
                case Keyword.LEAVE:
                    self._leave()
        except (ApiError, OutcomeUnknown) as error:
            self._refused(refusal_in(error))

    def _move(self, move: TypedMove) -> None:
        before = self._game
        if not (0 <= move.row < before.rows and 0 <= move.col < before.cols):
            terminal.say(messages.off_board(before.rows, before.cols))
            return
        self._game = _MOVES[move.action](self._client, before.id, move.row, move.col)
        self._board_before_move = before.board
        if self._game.board == before.board:
            terminal.say(messages.why_idle(self._game, move))
        else:
            self._show_board()
        if 0 < (left := self._game.lives_left) < before.lives_left:
            hit = Plural(
                "Boom! That was a mine. You have {n} life left.",
                "Boom! That was a mine. You have {n} lives left.",
                left,
            )
            terminal.say(hit, "red")

    def _hint(self) -> None:
        hint = self._client.hint(self._game.id)
        terminal.show(drawing.draw_hint(self._game.board, hint, terminal.width()))
        terminal.say(messages.hint_line(hint))

    def _odds(self) -> None:
        path = path_of("games", self._game.id, "analysis")
        odds = self._client.request("POST", path, model=Analysis)
        board, key = drawing.draw_odds(self._game.board, odds, terminal.width())
        terminal.show(board)
        terminal.say(key)

    def _leave(self) -> None:
        self._left = True
        if self._game.status is not Status.READY:
            self._game = self._client.resign(self._game.id)
            self._show_board()

    def _refused(self, problem: ApiError) -> None:
        if problem.game and problem.game.board != self._game.board:
            self._game = problem.game
            self._show_board()
        self._game = problem.game or self._game
        if problem.code == Code.GAME_NOT_FOUND:
            self._left = True
            terminal.say(messages.GONE)
        else:
            terminal.say(problem.detail)

    def _show_board(self) -> None:
        terminal.show(drawing.draw_board(self._game.board, terminal.width()))
        terminal.show(messages.status(self._game))

    def _announce_end(self) -> None:
        match self._game.status:
            case Status.WON:
                time = messages.clock(self._game)
                terminal.say(Message("You win! Cleared in {time}.", time=time), "green")
            case Status.RESIGNED:
                terminal.say(Message("You gave up."))
            case Status.LOST:
                terminal.say(Message("Boom! You hit a mine and lost."), "red")
                # The review is only an extra, so a failure such as a busy solver is not reported.
                with suppress(ApiError):
                    self._show_review(self._client.review(self._game.id).moves)

    def _show_review(self, moves: list[ReviewedMove]) -> None:
        self.has_mistake = any(move.can_practise for move in moves)
        for fatal in moves[-1:]:
            terminal.say(messages.verdict_line(fatal))
            if (best := fatal.best) and _was_better(best, fatal):
                terminal.show(drawing.draw_hint(self._board_before_move, best, terminal.width()))
                terminal.say(messages.better_line(best))


def _was_better(best: Advice, played: ReviewedMove) -> bool:
    """Returns whether to show `best` as an improvement on the move that was played.

    If the played move was a forced guess, `best` is shown only if it is a safer guess. It can also
    be a provably safe cell, when the played move was a coin toss. That is no improvement, because
    the player would still have had to make the same guess after revealing the safe cell.
    """
    return played.verdict != Verdict.FORCED_GUESS or 0 < best.mine_probability < (
        played.mine_probability or 0
    )
