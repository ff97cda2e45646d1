"""Exact arithmetic on NumPy arrays: long integers, decimals, sparse rows and fast transforms."""
