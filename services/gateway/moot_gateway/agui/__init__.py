"""AG-UI 1.0. Its words differ from ours: a thread is a conversation, and a run lasts until the team waits for input."""
