"""Which of an answer's classes a user's label stands for."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from oracle.base.errors import InputError
from oracle.base.wording import listing, quote
from oracle.concepts.formats.cells.levels import LevelFinder, is_missing_number
from oracle.concepts.space import Classes


def labels_among(classes: Classes, labels: Iterable[Any]) -> list[Any]:
    """For each class, the one of these labels that it was made from."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError("`labels` must hold the labels that the table was made from, such as y")
    names = tuple(map(str, classes))
    finder = LevelFinder(names, any_case=True)
    found: list[dict[Any, None]] = [{} for _ in classes]
    for label in dict.fromkeys(np.asarray(labels).ravel() if hasattr(labels, "__array__") else labels):
        text = label.decode(errors="replace") if isinstance(label, bytes) else str(label)
        index = finder.find(text.strip())
        if index is None and names[0] == f"not {names[-1]}" and not is_missing_number(text):
            index = 0
        if index is not None:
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
