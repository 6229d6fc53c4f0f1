"""Boards as text. Pure."""
