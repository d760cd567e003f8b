"""Runs the agents that a turn delegates to."""
