"""The separator with the fewest terms."""
