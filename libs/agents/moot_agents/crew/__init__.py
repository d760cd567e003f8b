"""The mode `team`: a leader, sub-agents hired from roles, and the tools by which they talk."""
