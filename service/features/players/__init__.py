"""Accounts, their tokens, and authentication."""
