"""A module for each subcommand. `main` imports only the one that is run."""
