"""Asking a running service."""
