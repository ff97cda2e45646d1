"""Settings for a whole process that answers batches. The library never applies them to its caller's."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_VARIABLES = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def blas_environment(threads: int) -> dict[str, str]:
    """BLAS reads these variables once, when NumPy loads.

    NumPy and SciPy each have an OpenBLAS. Without the timeout, the idle threads of one spin and slow the other.
    """
    return dict.fromkeys(_VARIABLES, str(threads)) | {"OPENBLAS_THREAD_TIMEOUT": "16"}


@contextmanager
def blas_threads(threads: int) -> Iterator[None]:
    """In a worker, which otherwise has one thread. SciPy has a BLAS of its own, which may load meanwhile."""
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
    """As many as there are cores, unless the environment asks for fewer."""
    asked = (os.environ.get(name, "") for name in _VARIABLES)
    return min([cores, *(int(text) for text in asked if text.isdecimal() and int(text))])


def collect_rarely(objects: int = 20_000) -> None:
    """A chunk makes about so many objects, none of them in cycles."""
    gc.set_threshold(objects)
