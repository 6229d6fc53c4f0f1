"""HTTP plumbing that every feature shares. It knows no game and no player."""
