"""The three kinds of concept, the spaces they live in, and the cube's transforms."""
