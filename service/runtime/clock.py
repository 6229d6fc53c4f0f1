"""The wall clock, in the unit that games and tables use, and the shortest useful pause."""

import datetime as dt
import time

# A pause that lets other threads run. After `call_soon`, the event loop takes the interpreter lock
# back before a waiting thread has woken up.
YIELD_S = 0.002
EPOCH = dt.date(1970, 1, 1)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def today() -> dt.date:
    """In UTC."""
    return EPOCH + dt.timedelta(milliseconds=now_ms())
