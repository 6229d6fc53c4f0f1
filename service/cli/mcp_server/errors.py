"""Words failures for the agent."""

from minesweeper import ApiError, ConnectionFailed


class ToolError(Exception):
    """A tool call failed. The message is for the agent, and says what to do about it."""


def explain_failure(error: Exception) -> str:
    """Words an error of the client, whose own message could show the service's address."""
    if isinstance(error, ApiError):
        if error.status == 429 or error.status >= 500:
            return "The game service is busy or has a fault. Wait a little, and repeat this call."
        if error.status == 401:
            return "The game service no longer accepts this player. Stop, and tell the user."
        if error.errors:
            faults = (_fault(each.pointer.lstrip("/"), each.detail) for each in error.errors)
            return " ".join([*dict.fromkeys(faults), "Nothing was done."])
        return f"The game service refused this call. {error.detail}"
    if isinstance(error, ConnectionFailed):
        return (
            "The game service cannot be reached, so the call was not completed. Repeat it. If this "
            "keeps happening, tell the user."
        )
    return (
        "The game service did not confirm this call, so it may or may not have taken effect. "
        "Call show_board to find out. If this keeps happening, tell the user."
    )


def _fault(name: str, detail: str) -> str:
    return detail if f"`{name}`" in detail else f"`{name}`: {detail}"
