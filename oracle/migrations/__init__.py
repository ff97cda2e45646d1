"""Turns what earlier releases stored into today's forms."""
