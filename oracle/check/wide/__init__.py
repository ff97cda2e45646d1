"""The checks for a formula that has too many variables to list its points."""
