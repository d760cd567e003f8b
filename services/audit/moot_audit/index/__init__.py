"""The index: what is asked across conversations. It is folded from the log, apart from the copy."""
