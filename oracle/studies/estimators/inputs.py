"""What both estimators make of their arguments: X is read as `from_rows` reads it."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils.validation import validate_data

from oracle.base.errors import InputError
from oracle.concepts.formats.cells.sheet import ColumnKind, Sheet
from oracle.concepts.formats.columns.features import FeaturePlan, plan_features
from oracle.concepts.formats.table.frames import sheet_in_memory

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


def forget_fit(estimator: Any) -> None:
    """Remove what an earlier `fit` found, so that one that fails leaves the estimator unfitted."""
    for name in [name for name in vars(estimator) if name.endswith("_")]:
        delattr(estimator, name)


def checked_rows(estimator: Any, X: Any, reset: bool) -> Any:
    """X after scikit-learn's validation. A data frame stays one, and each cell of a list keeps its type."""
    if hasattr(X, "columns") and len(getattr(X, "shape", ())) == 2 and all(X.shape):
        return validate_data(estimator, X, reset=reset, skip_check_array=True)
    rows = np.array(X, object) if isinstance(X, list | tuple) else X
    return validate_data(estimator, rows, reset=reset, **ANY_CELLS)


def planned(rows: Any, names: Sequence[str] | None, categorical: Any) -> tuple[Sheet, FeaturePlan]:
    """X's cells, and the kind of each column by the rule for every table. All of them are features."""
    sheet = sheet_in_memory(rows, None if names is None else list(names))
    sheet.gives_advice = False
    sheet.record(named=sheet.has_names)
    titles = list(sheet.names[: rows.shape[1]])
    chosen = {part for i in chosen_columns(categorical, titles) for part in sheet.parts.get(i, [i])}
    plan = plan_features(sheet, sheet.value_columns, dict.fromkeys(chosen, ColumnKind.CATEGORICAL), None)
    return sheet, replace(plan, guessed=(), confirmed=plan.kinds.keys())


def is_declared(sheet: Sheet, plan: FeaturePlan, i: int) -> bool:
    """Whether column i is categorical for more reason than that its numbers are 0 and 1."""
    return i in plan.spellings or i not in sheet.numbers
