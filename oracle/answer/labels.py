"""Which of an answer's classes a user's label stands for."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from oracle.concept.space import Classes
from oracle.errors import InputError
from oracle.formats.cells.levels import find_level, is_missing_number
from oracle.formats.wording import listing, quote


def class_of(label: str, classes: Classes) -> int | None:
    """The index of the class that is spelt so, or nearly so. The class "not x" takes every label but x."""
    names = tuple(map(str, classes))
    found = find_level(label, names)
    against_the_rest = len(names) == 2 and names[0] == f"not {names[1]}"
    return 0 if found is None and against_the_rest and not is_missing_number(label) else found


def own_labels(classes: Classes, labels: Iterable[Any]) -> list[Any]:
    """For each class, the caller's label that it was made from."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError("`labels` must hold the labels that the table was made from, such as y")
    found: list[dict[Any, None]] = [{} for _ in classes]
    for label in dict.fromkeys(np.asarray(labels).ravel() if hasattr(labels, "__array__") else labels):
        text = label.decode(errors="replace") if isinstance(label, bytes) else str(label)
        if (index := class_of(text.strip(), classes)) is not None:
            found[index][label] = None
    for name, own in zip(map(str, classes), found, strict=True):
        if not own:
            raise InputError(f"none of the labels is the class {quote(name)}; give a label for every class")
        if len(own) > 1 and name == f"not {classes[-1]}":
            raise InputError(
                f"the class {quote(name)} stands for several labels ({listing(map(str, own))});"
                f" leave out `labels`, and compare with {quote(str(classes[-1]))}"
            )
    return [next(iter(own)) for own in found]
