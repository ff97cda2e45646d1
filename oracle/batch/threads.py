"""How many threads BLAS may use. It reads these variables once, when NumPy loads."""

_VARIABLES = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def blas_environment(threads: int) -> dict[str, str]:
    return dict.fromkeys(_VARIABLES, str(threads))
