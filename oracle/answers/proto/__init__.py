"""Concepts, questions and results as protobuf messages, and back."""
