"""The separator with the least integer weights."""
