"""The gateway: the HTTP, SSE and WebSocket face of the log."""
