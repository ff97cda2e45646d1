"""The structure of a table of rows."""
