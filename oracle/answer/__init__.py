"""Questions, results, and the verifier. Nothing here imports a solver."""
