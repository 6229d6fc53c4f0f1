"""The terminal game. The player counts rows and columns from 1, and the code from 0."""
