"""Connects the terminal game to a service, and turns connection failures into one-line errors."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from minesweeper import ApiError, Client, ConnectionFailed, OutcomeUnknown, UnexpectedReply

from service.cli.play import terminal
from service.cli.temporary_service import temporary_service
from service.errors import OperatorError
from service.features.server.schemas import Config
from service.wording import Message

# A person is waiting, so the game gives up sooner than a bot would.
_DEADLINE_S = 15


@contextmanager
def connect(url: str | None) -> Iterator[tuple[Client, Client]]:
    """Yields a client for games and one for puzzles. Without a URL, it starts a private service.

    There are two clients because training signs up a guest, whereas games have no owner.
    """
    with (
        temporary_service() if url is None else nullcontext(url) as typed,
        _client(typed) as games,
        _client(typed) as puzzles,
    ):
        _require_service(games)
        try:
            yield games, puzzles
        except (ConnectionFailed, OutcomeUnknown) as error:
            lost = Message(
                "Lost the connection to {url} ({cause}).", url=games.url, cause=error.reason
            )
            raise _failure(lost) from None
        except UnexpectedReply as error:
            unreadable = Message(
                "{url} gave a reply that cannot be read ({cause}).",
                url=games.url,
                cause=error.reason,
            )
            raise _failure(unreadable) from None


def refusal_in(error: ApiError | OutcomeUnknown) -> ApiError:
    """Returns the service's own error, such as a 503. If it gave none, this raises `error`."""
    cause = error if isinstance(error, ApiError) else error.__cause__
    if not isinstance(cause, ApiError):
        raise error
    return cause


def _client(url: str) -> Client:
    try:
        return Client(url, language=terminal.language.tag, deadline_s=_DEADLINE_S)
    except ValueError:
        raise _failure(Message("--url needs a web address, like http://localhost:8000.")) from None
    except ConnectionFailed as error:
        raise _failure(
            Message(
                "Check your proxy and certificate environment variables: one is invalid ({cause}).",
                cause=error.reason,
            )
        ) from None


def _require_service(client: Client) -> None:
    try:
        client.request("GET", "/v1/config", model=Config)
    except ConnectionFailed as error:
        unreachable = Message(
            "Cannot reach {url} ({cause}). Check --url, or leave it out to play locally.",
            url=client.url,
            cause=error.reason,
        )
        raise _failure(unreachable) from None
    except (UnexpectedReply, ApiError) as error:
        not_ours = Message(
            "{url} does not answer as a Minesweeper service ({cause}). Check --url.",
            url=client.url,
            cause=error.detail if isinstance(error, ApiError) else error.reason,
        )
        raise _failure(not_ours) from None


def _failure(message: Message) -> OperatorError:
    return OperatorError(terminal.printable(terminal.language.say(message)))
