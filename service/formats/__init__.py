"""Boards and replays as text and as files. It does no I/O."""
