"""Runs turns."""
