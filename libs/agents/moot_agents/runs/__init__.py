"""A run and its steps. A step whose outcome is in the log returns that, so running and resuming are the same code."""
