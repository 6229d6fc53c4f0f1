"""Co-op games: invitations, joining and leaving. Moves by members are in `games`."""
