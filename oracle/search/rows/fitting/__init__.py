"""Fitting a polynomial to labelled rows in floating point, with a set of terms that may grow."""
