"""All of a player's data as one download."""
