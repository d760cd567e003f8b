"""The sums behind the figures, kept up with the copy."""
