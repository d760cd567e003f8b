"""A small team for each mode. `moot team new` starts from them."""
