"""Minesweeper as a JSON REST service. Every Python module here is internal."""
