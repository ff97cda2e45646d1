"""What the text in a table's cells means: exact numbers, or the levels of a category."""
