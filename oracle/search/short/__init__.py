"""Witnesses that a person can check by hand, in place of the long ones that a search may end with."""
