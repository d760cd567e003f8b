"""A plug-in that carries conversations over chat apps. docs/channels.md says how."""
