"""Puzzles: a position and one question, and each player's path through their themes."""
