"""What a player has achieved: statistics, streaks, past challenges and personal bests."""
