"""The search on one truth table."""
