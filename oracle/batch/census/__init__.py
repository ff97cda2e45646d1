"""How many Boolean functions of n variables have each degree."""
