"""Generates no-guess boards and rates boards. No I/O. Unlike the solver, it can see the mines."""
