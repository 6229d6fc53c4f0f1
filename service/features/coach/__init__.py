"""Hints, analyses and reviews from the solver."""
