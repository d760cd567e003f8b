"""Judging canaries. Only `watching.py` does any I/O."""
