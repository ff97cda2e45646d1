"""The results of `explain`, `learn` and `teach` as JSON."""
