"""Logs, metrics, the clock, fair queues, and work in the background and in other processes."""
