"""Logs, metrics, the clock and child processes."""
