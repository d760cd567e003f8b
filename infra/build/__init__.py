"""Builds the page and the TypeScript client. It runs before Moot is installed, so it imports none of it."""
