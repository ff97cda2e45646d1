"""Imported once by the process that workers are forked from, so that none pays for loading a solver."""

import gc
from importlib import import_module

from oracle.batch.process import collect_rarely

_MODULES = (
    "oracle.service.calls.unary",
    "oracle.service.calls.chunks",
    "oracle.service.workers.worker",
    # The library loads these only when it first needs them.
    "flint",
    "ortools.linear_solver.python.model_builder_helper",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.sparse",
)

for name in _MODULES:
    import_module(name)

gc.freeze()  # a collection in a worker would otherwise walk, and so copy, all that it shares
collect_rarely()
