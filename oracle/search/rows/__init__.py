"""The search on labelled rows: fit in floating point, then make the polynomial or the witness exact."""
