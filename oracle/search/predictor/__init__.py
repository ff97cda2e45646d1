"""Choosing, among the separators of the proved degree, one that predicts new rows well."""
