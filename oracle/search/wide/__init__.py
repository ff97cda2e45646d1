"""The search on concepts with too many variables to list."""
