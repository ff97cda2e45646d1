"""The structure of a concept, and reports on it."""
