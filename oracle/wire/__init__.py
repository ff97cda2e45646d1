"""Concepts and answers as JSON and as protobuf."""
