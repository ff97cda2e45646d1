"""Regulatory networks: .aeon and SBML-qual, and what the rules of all network formats share."""
