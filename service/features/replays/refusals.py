"""Tells a player why their replay file cannot be imported."""

from service.engine.log import MAX_LOG_ENTRIES
from service.engine.options import MAX_SIDE
from service.errors import Code, Refusal
from service.formats.recording import MAX_CLICKS, ReplayFault, ReplayFormat
from service.wording import Message, sentences

_CAUSES = {
    ReplayFault.EMPTY: Message("The file is empty."),
    ReplayFault.BOARD_TOO_LARGE: Message(
        "This replay's board is too large. A board has at most {most} rows and {most} columns.",
        most=MAX_SIDE,
    ),
    ReplayFault.NO_MINE_OR_NO_SAFE_CELL: Message(
        "This replay's board needs at least one mine and one safe cell."
    ),
    ReplayFault.OTHER_RULES: Message(
        "This replay's game mode has other rules than standard Minesweeper."
    ),
    ReplayFault.NOT_STARTED: Message("No click in this replay opens a cell."),
    ReplayFault.TOO_LONG: Message(
        "This replay is too long. It may have {clicks:,} clicks, of which {moves:,} may change the "
        "board.",
        clicks=MAX_CLICKS,
        moves=MAX_LOG_ENTRIES,
    ),
    ReplayFault.OTHER_OUTCOME: Message(
        "Under standard rules, this replay's clicks do not give the outcome that the file states."
    ),
}
_MVF_VERSIONS = Message(
    "Only the MVF files of Minesweeper Clone 0.97 are supported, and not those of the versions "
    "0.96, 2006 and 2007."
)
_CURLS_CONTENT_TYPE = "application/x-www-form-urlencoded"
_CURL_ADVICE = Message("With curl, use --data-binary @FILE, because -d drops some of the bytes.")


def unreadable_replay(
    fault: ReplayFault, replay_format: ReplayFormat, file: bytes, content_type: str | None
) -> Refusal:
    if fault is not ReplayFault.DAMAGED:
        return Refusal(Code.UNREADABLE_REPLAY, _CAUSES[fault])
    detail = Message(
        "This file cannot be read as an {format} replay. Check that it is complete, and that it "
        "really is in that format.",
        format=replay_format.upper(),
    )
    if replay_format is ReplayFormat.MVF:
        detail = sentences(detail, _MVF_VERSIONS)
    # Both of curl's options send this type, but only `-d` drops the line breaks.
    if content_type == _CURLS_CONTENT_TYPE and b"\n" not in file:
        detail = sentences(detail, _CURL_ADVICE)
    return Refusal(Code.UNREADABLE_REPLAY, detail)
