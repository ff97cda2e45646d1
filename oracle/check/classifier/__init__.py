"""The checks that a classifier is well formed and recognises its concept."""
