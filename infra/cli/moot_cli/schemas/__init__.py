"""The published schemas: generated from the contracts, committed, and allowed only to grow."""
