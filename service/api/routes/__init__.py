"""The routes. A docstring here is the operation's description in the spec."""
