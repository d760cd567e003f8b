"""Running recorded turns again under another release.

Each turn starts from the history that it really had, so a difference belongs to that turn and does not spread.
"""
