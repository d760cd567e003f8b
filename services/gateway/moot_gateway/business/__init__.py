"""What a firm runs a team for: its leads and payments, and being told of them."""
