"""Settings for a whole process that answers batches. The library never applies them to its caller's."""

import gc

_VARIABLES = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def blas_environment(threads: int) -> dict[str, str]:
    """BLAS reads these variables once, when NumPy loads."""
    return dict.fromkeys(_VARIABLES, str(threads))


def collect_rarely() -> None:
    """A chunk makes thousands of objects, none of them in cycles."""
    gc.set_threshold(20_000)
