"""From a separating polynomial to a classifier (Jaeger 2003, Theorem 2.6)."""
