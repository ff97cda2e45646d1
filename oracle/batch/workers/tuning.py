"""Settings for a whole process that answers batches. The library never applies them to its caller's."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_VARIABLES = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def blas_environment(threads: int) -> dict[str, str]:
    """Return the variables that give BLAS so many threads. It reads them once, when NumPy loads.

    NumPy and SciPy each have an OpenBLAS. Without the timeout, the idle threads of one spin and slow the other.
    """
    return dict.fromkeys(_VARIABLES, str(threads)) | {"OPENBLAS_THREAD_TIMEOUT": "16"}


@contextmanager
def blas_threads(threads: int) -> Iterator[None]:
    """Let BLAS use so many threads in this block, including SciPy's own BLAS if it loads meanwhile."""
    if threads == 1:
        yield
        return
    from threadpoolctl import threadpool_limits

    os.environ.update(blas_environment(threads))
    threadpool_limits(threads, "blas")
    try:
        yield
    finally:
        os.environ.update(blas_environment(1))
        threadpool_limits(1, "blas")


def allowed_threads(cores: int) -> int:
    """Return the number of cores, or fewer if the environment asks for fewer threads."""
    asked = (os.environ.get(name, "") for name in _VARIABLES)
    return min([cores, *(int(text) for text in asked if text.isdecimal() and int(text))])


def collect_rarely(objects: int = 20_000) -> None:
    """Collect garbage only after so many new objects. A chunk makes about as many, none of them in cycles."""
    gc.set_threshold(objects)
