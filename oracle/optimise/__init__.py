"""The best separator: least weights, fewest terms, fewest errors, and trees of pairs."""
