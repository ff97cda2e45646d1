"""`explain`: the structure of a concept, which lies behind its degree."""
