"""The Hong Kong immigration consultant. Its imports are relative, so a copy of the folder runs on its own rules."""
