"""The rules of the game. Pure and immutable: no I/O, no clock, no framework."""
