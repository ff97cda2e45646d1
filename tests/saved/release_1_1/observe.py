"""What a user sees of the samples. `freeze.py` records it, and the tests compare it with the record."""

import numpy as np
import pandas as pd

import oracle

READERS = {
    "solve": oracle.from_json,
    "separation": oracle.separation_from_json,
    "explain": oracle.explanation_from_json,
    "learn": oracle.learning_from_json,
    "teach": oracle.teaching_from_json,
}
WRITERS = {
    "solve": oracle.to_json,
    "separation": oracle.separation_to_json,
    "explain": oracle.explanation_to_json,
    "learn": oracle.learning_to_json,
    "teach": oracle.teaching_to_json,
}


def predictions(lines):
    """The rows of `oracle predict --json`, without the wording of their errors."""
    return [line | {"error": "error" in line} for line in lines]


def as_given(rows):
    """A dict of columns is a data frame, whose `ward` holds categories. Rows of numbers are an array."""
    if isinstance(rows, dict):
        frame = pd.DataFrame(rows)
        return frame.astype({"ward": "category"}) if "ward" in frame else frame
    return np.array(rows) if all(isinstance(cell, int | float) for row in rows for cell in row) else rows


def seen(value, path, rows):
    """The attribute at a dotted path as JSON data, after calling it on the rows if it is a method."""
    for name in path.split("."):
        value = getattr(value, name)
    if callable(value):
        value = value() if rows is None else value(as_given(rows))
    return np.asarray(value).tolist() if isinstance(value, np.ndarray | np.generic | tuple) else value
