"""Connects a command to a service as a bot, and turns the client's errors into one-line errors.

with connect(url) as client:
    tournament = enter_tournament(client, typed_id, code)
"""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

import click
from minesweeper import (
    ApiError,
    Client,
    ConnectionFailed,
    OutcomeUnknown,
    Player,
    Tournament,
    UnexpectedReply,
)

from service.cli.play.terminal import printable
from service.errors import Code, OperatorError
from service.features.server.schemas import Config
from service.features.tournaments.schemas import TournamentStatus
from service.settings import TOKEN_VARIABLE

CLIENT_ERRORS = (ApiError, ConnectionFailed, OutcomeUnknown, UnexpectedReply)

# These are the characters that come along when someone copies a word out of a message.
_WRAPPING = " \t\r\n\"'`<>()[].,;\u2018\u2019\u201c\u201d"
_ID_IN_LINK = re.compile(r"(?:[?&#]tournament=|/tournaments/)([\w-]+)")


@contextmanager
def connect(url: str) -> Iterator[Client]:
    """Yields a client without a token. A client's error in the block becomes an `OperatorError`."""
    try:
        with _client(url) as client:
            _require_service(client)
            yield client
    except CLIENT_ERRORS as error:
        raise OperatorError(describe(error)) from None


def enter_tournament(client: Client, typed_id: str, code: str | None) -> Tournament:
    """Signs the client in as `sign_in` does, and enters its bot in the tournament."""
    # The tournament is looked up first, so that a mistyped id leaves no unused account behind.
    tournament = _find_tournament(client, typed_id)
    _require_way_in(tournament, code)
    # A new token is printed before the code is used, so that a kill cannot lose the seat.
    sign_in(client)
    try:
        client.request("POST", f"/v1/tournaments/{tournament.id}/entrants", {"code": code})
    except ApiError as error:
        if error.code != Code.FORBIDDEN or _saved_token():
            raise
        # Someone who follows the advice to set the new token would overwrite the one with the seat.
        raise OperatorError(
            f"{describe(error)} The new bot has not entered, so do not keep its token. If an "
            f"earlier run used this code, set {TOKEN_VARIABLE} to the token from that run."
        ) from None
    return tournament


def _find_tournament(client: Client, typed: str) -> Tournament:
    """Returns the tournament that `typed` names. It may be an id, or a link that has the id."""
    in_link = _ID_IN_LINK.search(typed)
    tournament_id = in_link[1] if in_link else typed.strip(_WRAPPING)
    if re.fullmatch(r"[\w-]{1,100}", tournament_id, re.ASCII):
        try:
            path = f"/v1/tournaments/{quote(tournament_id)}"
            return client.request("GET", path, model=Tournament)
        except ApiError as error:
            if error.code != Code.TOURNAMENT_NOT_FOUND:
                raise
    # The message does not quote the text, which may be a misplaced code or token.
    raise OperatorError(f"{client.url} has no tournament with this id. Check --tournament.")


def _require_way_in(tournament: Tournament, code: str | None) -> None:
    """Refuses early where a new bot could not enter, so that none is signed up in vain."""
    if not tournament.bots:
        raise OperatorError("This tournament is not open to bots.")
    if _saved_token():
        return
    if tournament.status is TournamentStatus.CLOSED:
        raise OperatorError("This tournament has closed.")
    if tournament.seats and not code:
        raise OperatorError(
            "This tournament needs an invitation code. Give --code, or set "
            f"{TOKEN_VARIABLE} if your bot has entered already."
        )


def _saved_token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip(_WRAPPING).removeprefix("Bearer ")


def sign_in(client: Client) -> Player:
    """Makes the client play as the bot of `MINESWEEPER_TOKEN`, or else as a new bot."""
    if token := _saved_token():
        client.token = token
        return _require_bot(client)
    player = client.sign_up(bot=True)
    advice = "Signed up a new bot. To carry on as this bot later, set its token:"
    setting = f"export {TOKEN_VARIABLE}={shlex.quote(printable(client.token or ''))}"
    click.echo(f"{advice}\n  {setting}", err=True)
    return player


def describe(error: Exception) -> str:
    """Returns an error of the client as one line that is safe to print on a terminal."""
    return printable(error.detail if isinstance(error, ApiError) else str(error))


def _client(url: str) -> Client:
    try:
        return Client(url)
    except ValueError:
        raise OperatorError("--url needs a web address, like http://localhost:8000.") from None


def _require_service(client: Client) -> None:
    try:
        client.request("GET", "/v1/config", model=Config)
    except (ApiError, UnexpectedReply) as error:
        cause = error.detail if isinstance(error, ApiError) else error.reason
        message = f"{client.url} does not answer as a Minesweeper service ({cause}). Check --url."
        raise OperatorError(printable(message)) from None


def _require_bot(client: Client) -> Player:
    advice = "or unset it to sign up a new bot."
    try:
        player = client.request("GET", "/v1/players/me", model=Player)
    except (ApiError, ValueError) as error:
        if isinstance(error, ApiError) and error.code != Code.UNAUTHORIZED:
            raise
        message = f"{client.url} does not know the token in {TOKEN_VARIABLE}. Correct it, {advice}"
        raise OperatorError(message) from None
    if not player.bot:
        raise OperatorError(
            f"The player of {TOKEN_VARIABLE} is not a bot. Give a bot's token, {advice}"
        )
    return player
