"""The polynomial of a given degree that makes the fewest errors."""
