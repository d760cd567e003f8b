"""Talking to a team from a terminal: what `moot ask` and `moot chat` share."""
