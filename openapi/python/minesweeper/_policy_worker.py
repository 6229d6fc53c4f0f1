"""This program answers lists of questions with a policy. `_policy_pool.py` starts it."""

import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from minesweeper._errors import PolicyError
from minesweeper._policies import ask, load_policy


def main() -> None:
    # The pipes move to new descriptors, so that a policy which prints or reads cannot disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_read_until_closed, args=(requests, inbox), daemon=True).start()

    name, import_path = inbox.get()
    sys.path[:0] = import_path
    policy = load_policy(name)
    with suppress(BrokenPipeError):
        while True:
            reply: object
            try:
                reply = [ask(policy, question) for question in inbox.get()], None, ""
            except PolicyError as error:
                lines = traceback.format_exception(error.__cause__) if error.__cause__ else []
                reply = [], error, "".join(lines)
            pickle.dump(reply, replies)
            replies.flush()
    os._exit(0)


def _read_until_closed(requests: BinaryIO, inbox: SimpleQueue[Any]) -> None:
    """Ends the process when its parent has gone, even if the policy is still thinking."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    os._exit(0)


if __name__ == "__main__":
    main()
