"""Generates no-guess boards. It does no I/O. Unlike the solver, it can see the mines."""
