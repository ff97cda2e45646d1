"""Further questions about a concept, a folder for each. `contract` says what a folder must provide."""
