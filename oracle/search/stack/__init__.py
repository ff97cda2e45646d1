"""The search on many small truth tables at once, as array operations."""
