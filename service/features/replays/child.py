"""This is the program that reads one replay file and plays its clicks, in the sandbox.

Its argument is the file's format, and its input is the file. It starts anew for every file, so keep
its imports few.
"""

import sys

from service.features.replays.transfer import encode_fault, encode_game
from service.formats.recording import ReplayFormat, UnreadableReplay, play_recording
from service.formats.toollib import read_recording
from service.runtime.sandbox_child import run_confined


def convert(file: bytes) -> bytes:
    try:
        return encode_game(*play_recording(read_recording(ReplayFormat(sys.argv[1]), file)))
    except UnreadableReplay as error:
        return encode_fault(error.fault)


if __name__ == "__main__":
    run_confined(convert)
