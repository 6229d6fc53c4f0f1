"""This program misbehaves in the way that its argument names, for the tests of the sandbox."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from service.runtime import sandbox_child


def task(given):
    match sys.argv[1]:
        case "echo":
            print("noise", flush=True)
            return given
        case "environment":
            return " ".join(os.environ).encode()
        case "write":
            with suppress(FileNotFoundError):
                Path("crash.log").touch()
                return b"written"
            return b"not written"
        case "abort":
            os.abort()
        case "allocate":
            return b"%d" % len(bytearray(sandbox_child.MAX_MEMORY_BYTES))
        case "spin":
            while True:
                pass
        case "hang":
            Path(given.decode()).write_text(str(os.getpid()))
            signal.pause()
    raise ValueError(given)


sandbox_child.MAX_PROCESSOR_S = 1
sandbox_child.run_confined(task)
