"""What both estimators make of their arguments: which columns are categorical, and which cells are missing."""

from numbers import Integral
from typing import Any

import numpy as np

from oracle.errors import InputError

ANY_CELLS = {"dtype": None, "ensure_all_finite": False, "accept_sparse": "csr"}
"""The keywords with which scikit-learn's validation lets text, gaps and sparse matrices through."""


def chosen_columns(wanted: Any, titles: list[str]) -> set[int]:
    """The indices that an estimator's `categorical` stands for."""
    if isinstance(wanted, str) and wanted in ("auto", "all"):
        return set(range(len(titles))) if wanted == "all" else set()
    if isinstance(wanted, str) or not np.iterable(wanted):
        raise InputError(f'categorical must be "auto", "all" or a list of columns, not {wanted!r}')
    columns = list(wanted)
    if any(flags := [isinstance(flag, bool | np.bool_) for flag in columns]):
        if flags != [True] * len(titles):
            raise InputError(
                f"as a mask, categorical needs a truth value for each of the {len(titles)} columns"
            )
        return set(np.flatnonzero(columns).tolist())
    for column in columns:
        if column not in (range(len(titles)) if isinstance(column, Integral) else titles):
            raise InputError(f"categorical names {column!r}, but X has the {len(titles)} columns {titles[:12]}")
    return {int(column) if isinstance(column, Integral) else titles.index(column) for column in columns}


def is_absent(cell: object) -> bool:
    return cell is None or str(cell) in ("nan", "NaN", "<NA>")
