"""What an answer says about new rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain
from typing import Any

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.concepts.space import Classes

NO_CLASS = -1
"""In `choices`, a row that could not be classified. In `labels`, a row whose target is blank."""

TOO_FAR = "its numbers are too far from the training rows for floating point"


class Unseen(StrEnum):
    """What to do with a level that a categorical column did not have when the answer was found."""

    ERROR = "error"
    AVERAGE = "average"


@dataclass(frozen=True, slots=True)
class Contribution:
    """A term, its value in one row, and what it adds to the lead of that row's class."""

    term: str
    value: float
    lead: float


@dataclass(frozen=True, slots=True)
class Why:
    """How the row on `line` came to prefer the class of index `choice` to the next likeliest, `rival`.

    `terms` are those that add something, the largest in magnitude first. They sum to `lead`, which is in
    log-odds (before a posterior's floor) if `in_log_odds`, and else in the polynomial's own units.
    """

    line: int
    choice: int
    rival: int
    lead: float
    terms: tuple[Contribution, ...]
    in_log_odds: bool


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """A class and its probabilities for each of some rows.

    Attributes:
        lines: each row's line in its file, or its position from 1.
        choices: each row's index in `classes`, or −1 if it has an error. `predicted` has the classes.
        probabilities: a row for each row and a column for each class; NaN where there is an error.
        errors: by line, why a row could not be classified.
        labels: if the rows have the target, each row's index in `classes`: −1 for a blank, and the number
            of classes for a label that is none of them, which is an error.
        kept: the cells of the columns that were asked for, by name.
        notes: how the rows were read.
        why: the terms behind one row's class, if that was asked.
        own_labels: the caller's label for each class, which `predicted` and `confusion` use.
    """

    classes: Classes
    lines: Ints
    choices: Ints
    probabilities: Floats
    errors: dict[int, str] = field(default_factory=dict)
    labels: Ints | None = None
    kept: dict[str, Sequence[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    why: Why | None = None
    own_labels: tuple[Any, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def __repr__(self) -> str:
        accuracy = "" if self.accuracy is None else f", accuracy={self.accuracy:.4f}"
        return f"<Predictions: rows={len(self)}, errors={len(self.errors)}{accuracy}>"

    @property
    def predicted(self) -> list[Any]:
        """Each row's class, or None if it has an error."""
        return self._chosen(self.own_labels or self.classes)

    def _chosen(self, names: Sequence[Any]) -> list[Any]:
        return list(map([*names, None].__getitem__, self.choices.tolist()))

    @property
    def confusion(self) -> Counter[tuple[Any, Any]]:
        """The number of rows for each pair (actual, predicted)."""
        return self._confusion(self.own_labels or self.classes)

    def _confusion(self, classes: Sequence[Any]) -> Counter[tuple[Any, Any]]:
        if self.labels is None:
            return Counter()
        names, scored = [*classes, None], (self.labels != NO_CLASS) & (self.choices != NO_CLASS)
        pairs, sizes = np.unique((self.labels * len(names) + self.choices)[scored], return_counts=True)
        return Counter(
            {
                (names[pair // len(names)], names[pair % len(names)]): size
                for pair, size in zip(pairs.tolist(), sizes.tolist(), strict=True)
            }
        )

    @property
    def accuracy(self) -> float | None:
        """The share that is right, of the rows that have a label and no error; None if there is no such row."""
        return self.tally.accuracy

    @property
    def tally(self) -> Tally:
        chosen = Counter(self._chosen(self.classes))
        return Tally(len(self), chosen.pop(None, 0), chosen, self._confusion(self.classes))

    @staticmethod
    def joined(parts: Sequence[Predictions]) -> Predictions:
        """Consecutive blocks of the same rows as one. The last has all the notes."""
        last = parts[-1]
        labels = [part.labels for part in parts if part.labels is not None]
        return Predictions(
            last.classes,
            np.concatenate([part.lines for part in parts]),
            np.concatenate([part.choices for part in parts]),
            np.concatenate([part.probabilities for part in parts]),
            dict(chain.from_iterable(part.errors.items() for part in parts)),
            np.concatenate(labels) if labels else None,
            {name: [cell for part in parts for cell in part.kept[name]] for name in last.kept},
            last.notes,
            next((part.why for part in parts if part.why is not None), None),
            last.own_labels,
        )


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts over any number of rows. Tallies add, so a stream is summed up without being kept."""

    rows: int = 0
    errors: int = 0
    predicted: Counter[Any] = field(default_factory=Counter)
    confusion: Counter[tuple[Any, Any]] = field(default_factory=Counter)

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.rows + other.rows,
            self.errors + other.errors,
            self.predicted + other.predicted,
            self.confusion + other.confusion,
        )

    @property
    def right(self) -> int:
        return sum(size for (actual, predicted), size in self.confusion.items() if actual == predicted)

    @property
    def accuracy(self) -> float | None:
        return self.right / self.confusion.total() if self.confusion else None
