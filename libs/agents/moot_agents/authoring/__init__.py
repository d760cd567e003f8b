"""What `moot team` does for the author of a team: scaffolding, checking and documenting."""
