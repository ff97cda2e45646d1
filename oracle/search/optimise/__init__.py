"""The best separator: least weights, fewest terms, fewest errors, a tree of pairs; and models for PuLP."""
