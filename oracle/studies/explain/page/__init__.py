"""Explanations as one self-contained web page: a module for each figure, and no scripts."""
