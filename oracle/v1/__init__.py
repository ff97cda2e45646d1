"""Stubs generated from protos/oracle/v1."""
