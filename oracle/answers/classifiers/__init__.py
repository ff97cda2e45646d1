"""The kinds of classifier, and their evaluation. `construct` and `learning` make them."""
