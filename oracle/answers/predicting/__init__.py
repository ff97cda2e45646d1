"""Classifying new rows with an answer. It needs no solver."""
