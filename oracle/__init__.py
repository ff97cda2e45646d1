"""The least polynomial degree that separates a concept, proved both ways, with its classifier.

>>> import oracle
>>> oracle.solve("maj(a, b, c)").degree
1

The public interface is listed in `__init__.pyi`, where type checkers and editors find it. Each name is loaded
on first use, so importing this is cheap.
"""

import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: module for module, name in re.findall(r"^from (\S+) import (\w+) as ", _STUB, re.MULTILINE)}

__all__ = sorted(_HOMES)
if find_spec("sklearn") is None:  # `from oracle import *` must work without the extra
    __all__.remove("MinimalOrderClassifier")
    __all__.remove("RegularisedOrderClassifier")
    __all__.remove("to_sklearn")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oracle' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)
