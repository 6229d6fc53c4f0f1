"""A tournament gives each entrant a number of secret boards, and ranks the entrants by wins."""
