"""The Python client of minesweeper-service."""
