"""All that `verify` runs: exact checks of an answer against its concept. Nothing here imports a solver."""
