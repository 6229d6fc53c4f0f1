"""Connections, tables, group commit and maintenance. It knows no rule of the game."""
