"""What `print` and a notebook show for a result.

Python asks the result itself for its text, but the wording depends on the result types. So the module that
holds the wording is loaded by name when a result is first shown. This is the only call from a lower package to
a higher.
"""

from importlib import import_module


class Printable:
    """A base class for results.

    The module `_WORDING` has `summary(result)`, which gives a `report.brief.Summary`.
    """

    __slots__ = ()
    _WORDING = "oracle.report.brief"

    def __str__(self) -> str:
        return str(import_module(self._WORDING).summary(self).text())

    def _repr_html_(self) -> str:
        return str(import_module(self._WORDING).summary(self).html())
