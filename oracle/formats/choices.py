"""What a user may say about how to read a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypedDict

ColumnRef: TypeAlias = str | int
"""A column's name, or its number from 1."""


class TableKeywords(TypedDict, total=False):
    target: ColumnRef | None
    ignore: Sequence[ColumnRef] | None
    numeric: Sequence[ColumnRef] | None
    categorical: Sequence[ColumnRef] | None
    positive: object


@dataclass(frozen=True)
class Choices:
    """None leaves a choice to the reader. A list of columns may also be one name, or "all"."""

    target: ColumnRef | None = None
    ignore: Sequence[ColumnRef] | None = None
    numeric: Sequence[ColumnRef] | None = None
    categorical: Sequence[ColumnRef] | None = None
    positive: object = None
    header: bool | None = None
