"""The least polynomial degree that separates a concept, proved both ways."""
