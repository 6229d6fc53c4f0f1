"""Creating, playing and reading games."""
