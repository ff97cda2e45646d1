"""Reports at a terminal: a module for each kind of result or section, and their layout."""
