"""From a polynomial to class distributions (Jaeger 2003, Theorem 2.6), and their evaluation."""
