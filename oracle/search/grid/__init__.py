"""The search on a grid of counts, with an axis for each group of interchangeable variables."""
