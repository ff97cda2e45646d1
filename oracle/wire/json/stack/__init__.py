"""The lines of many answers about small truth tables, written and read as arrays."""
