"""Deciding a system of inequalities A·w > 0 exactly, whichever concept it comes from."""
