"""This feature imports the replay files of other Minesweeper programs as finished games."""
