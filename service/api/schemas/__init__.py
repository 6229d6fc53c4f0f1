"""What requests and replies look like. Docstrings here appear in the spec."""
