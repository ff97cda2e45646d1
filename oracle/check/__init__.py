"""Exact checks that `verify` runs, and the rules that they recompute."""
