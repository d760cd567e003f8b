"""Apart from `base`, so that a process which only names subjects does not import pydantic."""

VERSION = 1
"""The major version. Within it, contracts only gain things."""
