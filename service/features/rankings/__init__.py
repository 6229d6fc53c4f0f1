"""Results and leaderboards."""
