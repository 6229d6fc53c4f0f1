"""The server's configuration, health and metrics."""
