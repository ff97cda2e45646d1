"""Ways to work with a formula that has too many variables to list its points."""
