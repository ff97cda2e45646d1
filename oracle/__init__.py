"""The least polynomial degree that separates a concept, proved both ways, with its classifier.

>>> import oracle
>>> oracle.solve("maj(a, b, c)").degree
1

The public interface is listed in `__init__.pyi`, where type checkers and editors find it. Each name is loaded
on first use, so importing this is cheap.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

from oracle.base import machine as _installed
from oracle.migrations import modules as _modules

_modules.install()

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: module for module, name in re.findall(r"^from (\S+) import (\w+) as ", _STUB, re.MULTILINE)}

_SOLVING = re.compile(r"oracle\.(?:api|search|studies\.(?:estimators|\w+\.study))\b")

__all__ = sorted(
    name for name, home in _HOMES.items() if _installed.is_installed("ortools") or not _SOLVING.match(home)
)
if not _installed.is_installed("sklearn"):  # `from oracle import *` must work without the extra
    __all__ = [name for name in __all__ if not _HOMES[name].startswith("oracle.studies.estimators.")]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oracle' has no attribute {name!r}")
    if _SOLVING.match(_HOMES[name]):
        _installed.require_full_package(f"oracle.{name}", "ask a service with oracle.Client")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)
