"""Lays boards that need no guess. Pure; the one place that joins a layout to deductions."""
