"""Readers of Boolean concepts: truth tables, PLA, DIMACS, Boolean networks, JSON Lines and Python values."""
