"""The consulting team's scenarios, written so that any good model passes them. `make test-live` runs them."""
