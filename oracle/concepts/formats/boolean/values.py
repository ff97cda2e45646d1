"""Boolean concepts from Python values."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oracle.base.errors import InputError
from oracle.base.wording import count, quote, shorten
from oracle.concepts.formats.boolean.cubes import Cubes, from_cubes
from oracle.concepts.formats.boolean.truth import parse_table
from oracle.concepts.formats.names import variable_names
from oracle.concepts.formula import Formula
from oracle.concepts.truth_table import (
    NEGATIVE,
    POSITIVE,
    UNLABELLED,
    TruthTable,
    check_listable,
    default_variables,
)


def from_truth_table(
    bits: str, *, variables: Sequence[str] | None = None, name: str | None = None
) -> TruthTable:
    """Make a truth table from a string of 0, 1 and - (unlabelled).

    Args:
        bits: highest point first: AND is "1000". Variable 0 is a point's lowest bit.
        variables: their names; x0, x1, … by default.
        name: the concept's name in answers and reports.
    """
    return _from_text(bits, False, variables, name)


def from_hex(text: str, *, variables: Sequence[str] | None = None, name: str | None = None) -> TruthTable:
    """Make a truth table from hex digits.

    Args:
        text: highest point first: the majority of three is "0xe8".
        variables: their names; x0, x1, … by default.
        name: the concept's name in answers and reports.
    """
    return _from_text(text, True, variables, name)


def from_array(
    labels: ArrayLike, *, variables: Sequence[str] | None = None, name: str = "concept"
) -> TruthTable:
    """Make a truth table from the label of every point.

    Args:
        labels: lowest point first: `labels[x]`, or `labels[x0, x1, …]` on n axes. Labels are true and false,
            1 and 0, or +1 and −1. None or NaN is unlabelled, and so is 0 beside −1.
        variables: their names; x0, x1, … by default.
        name: the concept's name in answers and reports.
    """
    if isinstance(labels, str | bytes):
        raise InputError("expected an array of labels; for text use from_truth_table or from_hex")
    try:
        array = np.asarray(labels)
        array = np.where(np.ma.getmask(labels), np.nan, array) if np.ma.is_masked(labels) else array
        array = array if array.dtype.kind in "biuf" else array.astype(object).astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("the labels must be an array of 0 and 1, of ±1, or of true and false") from None
    n = array.size.bit_length() - 1
    if n < 0 or array.shape not in ((1 << n,), (2,) * n):
        raise InputError(
            f"expected 2^n labels, in a row or with shape (2, …, 2), but the shape is {array.shape};"
            " for rows of examples use from_rows or from_points"
        )
    check_listable(n)
    return TruthTable(_signs(array.ravel(order="F")), _variables(variables, n), name)


def from_function(
    function: Callable[..., object], variables: int | Sequence[str], *, name: str | None = None
) -> TruthTable:
    """Make a truth table by calling a function at every point.

    Args:
        function: takes a 0 or 1 for each variable, and returns true, false, or None (unlabelled).
        variables: their names, or how many there are.
        name: the concept's name in answers and reports.
    """
    if isinstance(variables, int | np.integer):
        given, n = None, int(variables)
    else:
        given = variable_names(variables)
        n = len(given)
    if n < 0:
        raise InputError(f"the number of variables cannot be {n}")
    check_listable(n)
    names = _variables(given, n)
    results: Any = [function(*point[::-1]) for point in product((0, 1), repeat=n)]
    return from_array(results, variables=names, name=name or getattr(function, "__name__", "concept"))


def from_points(
    positive: Iterable[Any],
    negative: Iterable[Any] | None = None,
    *,
    variables: Sequence[str] | None = None,
    name: str = "concept",
) -> TruthTable | Formula:
    """Make a concept from lists of points.

    Args:
        positive: points such as "011" or (0, 1, 1), where item i is variable i and "-" stands for both values.
        negative: if given, points in neither list are unlabelled. If not, all other points are negative.
        variables: their names; x0, x1, … by default.
        name: the concept's name in answers and reports.
    """
    on, off = _point_texts(positive, "positive"), _point_texts(() if negative is None else negative, "negative")
    given = None if variables is None else variable_names(variables)
    if given is None and not on + off:
        raise InputError("there are no points to tell the number of variables by; give `variables`")
    names = _variables(given, len((on + off)[0]) if on + off else len(given or ()))
    n = len(names)
    negatives = None if negative is None else _cubes(off, n, "negative")
    return from_cubes(_cubes(on, n, "positive"), negatives, np.empty((0, n), np.uint8), names, name, ())


def _from_text(text: str, in_hex: bool, variables: Sequence[str] | None, name: str | None) -> TruthTable:
    if not isinstance(text, str):
        raise InputError(f"expected the table as text, not {type(text).__name__}; for labels use from_array")
    labels = parse_table(text, in_hex)
    names = _variables(variables, len(labels).bit_length() - 1)
    return TruthTable(labels, names, shorten(text.strip(), 70) if name is None else name)


def _variables(names: Sequence[str] | None, n: int) -> tuple[str, ...]:
    if names is None:
        return default_variables(n)
    given = variable_names(names)
    if len(given) != n:
        raise InputError(f"the concept has {count(n, 'variable')}, but `variables` names {len(given):,}")
    return given


def _signs(values: NDArray[Any]) -> NDArray[np.int8]:
    positive, zero, minus = values == 1, values == 0, values == -1
    if (stray := ~(positive | zero | minus | np.isnan(values))).any():
        at = int(stray.argmax())
        raise InputError(f"point {at} has the label {values[at]}; labels are 0 and 1, ±1, or true and false")
    signs = np.full(len(values), UNLABELLED, np.int8)
    signs[positive] = POSITIVE
    signs[minus if minus.any() else zero] = NEGATIVE
    return signs


_MARKS: dict[object, str] = {0: "0", 1: "1", "0": "0", "1": "1", "-": "-"}


def _point_texts(points: Iterable[Any], side: str) -> list[str]:
    if isinstance(points, str | Mapping) or not isinstance(points, Iterable):
        raise InputError(f'the {side} points must be a list, such as ["011", "101"]')
    texts = []
    for number, point in enumerate(points.tolist() if isinstance(points, np.ndarray) else points, 1):
        if (text := _point_text(point)) is None:
            cause = f'{side} point {number} is {quote(str(point))}, but a point is like "011" or [0, 1, 1]'
            raise InputError(cause)
        texts.append(text)
    return texts


def _point_text(point: Any) -> str | None:
    if isinstance(point, dict | set | frozenset):  # its keys would pass for values
        return None
    try:
        return "".join(map(_MARKS.__getitem__, point))
    except (KeyError, TypeError):
        return None


def _cubes(texts: list[str], n: int, side: str) -> Cubes:
    for number, text in enumerate(texts, 1):
        if len(text) != n:
            raise InputError(f"{side} point {number} has {count(len(text), 'value')}, not {n:,}")
    return np.frombuffer("".join(texts).encode(), np.uint8).reshape(len(texts), n)
