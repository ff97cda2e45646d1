"""Readers that turn files, text and arrays into concepts."""
