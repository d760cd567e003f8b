"""What a team author writes: tools, and answers for when there is no model."""
