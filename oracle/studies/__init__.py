"""Further questions about a concept, a folder for each."""
