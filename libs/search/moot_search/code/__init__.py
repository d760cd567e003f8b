"""Search over a folder of source code."""
