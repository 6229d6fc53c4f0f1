"""One hidden board for many players: the daily board, trials and races."""
