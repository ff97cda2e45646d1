"""Solvers of linear programs, integer programs and hitting sets. They know nothing of concepts."""
