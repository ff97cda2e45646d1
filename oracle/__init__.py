"""The least polynomial degree that separates a concept, proved both ways, with its classifier.

>>> import oracle
>>> oracle.solve("maj(a, b, c)").degree
1

Floating point proposes; integers decide. `api.answer_one` takes every concept through the same steps:

    concepts    read a formula, a truth table or a table of rows
    search      propose a polynomial of degree k, and a witness that no lower degree will do
    check       decide in exact arithmetic whether both hold; it imports no solver, and is all that `verify`
    runs construct   turn the polynomial into a classifier of order k (Jaeger 2003, Theorem 2.6)
    answers     hold the result as data, with its JSON and protobuf forms, and classify new rows with it

So a poor heuristic costs time and never correctness, and a limit gives proved bounds and never a guess.

The rest is built on that path:

    studies     further questions, such as `explain` and `fit`: a folder each, behind `studies.contract`
    report      results in words for people
    batch       many concepts, on local processes, a service or Dask
    server      the gRPC service, with `client` to ask it and `v1` for the generated stubs
    cli         the `oracle` command
    migrations  turns what earlier releases stored into today's forms
    base        errors, limits and exact arithmetic

The public names are listed in `__init__.pyi`, where type checkers and editors find them. Each is loaded on
first use, so importing this is cheap. docs/architecture.md says more.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

from oracle.base import machine as _installed
from oracle.migrations import modules as _modules
from oracle.studies import table as _table

_modules.install()

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: module for module, name in re.findall(r"^from (\S+) import (\w+) as ", _STUB, re.MULTILINE)}
_HOMES = {name: f"oracle.studies.{name}.study" for name in _table.STUDIES} | _HOMES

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
