"""What `print` and a notebook show for a result.

Python asks the result itself for its text, but the wording belongs to `report`, which depends on the result
types. So the module that holds the wording is loaded by name when a result is first shown. This is the only
call from a lower package to a higher one.
"""

from importlib import import_module

_WORDING = "oracle.report.brief"


class Printable:
    """A base class for the results that `report.brief` has words for."""

    __slots__ = ()

    def __str__(self) -> str:
        return str(import_module(_WORDING).as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module(_WORDING).as_html(self))
