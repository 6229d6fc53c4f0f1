"""One hidden board for several players: the daily board, trials, races and matches."""
