"""Talking to a model: what it costs, what it is sent, and reading its reply."""
