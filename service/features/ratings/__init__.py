"""Ratings from matches, and their leaderboard."""
