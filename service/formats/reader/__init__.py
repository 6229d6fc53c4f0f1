"""Reads boards as people write them. Start at `layouts.py` and `positions.py`.

It runs on the event loop, so sizes are checked first, and no step takes more than linear time.
"""
