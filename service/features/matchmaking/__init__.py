"""The queue in which players find an opponent."""
