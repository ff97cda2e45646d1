"""Labelled points, as the search sees a table, a partly labelled truth table or a list of examples."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints
from oracle.base.arithmetic.sparse import Points
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import unpack_points


@dataclass(frozen=True, eq=False)
class Rows:
    """Labelled points of a space. `names` are what a witness calls them: lines, or indices of points."""

    space: Space
    points: Points
    labels: Ints
    classes: int
    names: Ints

    @classmethod
    def of(cls, concept: Listed, budget: Budget) -> Rows:
        if isinstance(concept, Table):
            return cls(
                concept.space, concept.values, concept.labels, max(2, len(concept.classes)), concept.lines
            )
        n, indices = len(concept.variables), np.flatnonzero(concept.labels)
        budget.reserve(16 * n * len(indices), "listing the points")
        labels = (concept.labels[indices] > 0).astype(np.int64)
        return cls(Space(concept.variables), unpack_points(indices, n), labels, 2, indices)

    @classmethod
    def distinct(cls, concept: Listed, budget: Budget) -> Rows:
        """One row for each point of a concept that has no conflict."""
        rows = cls.of(concept, budget)
        if isinstance(concept, Table) and len(first := np.unique(concept.point_ids)) < len(rows):
            return rows.select(first)
        return rows

    def __len__(self) -> int:
        return len(self.labels)

    def select(self, rows: Ints) -> Rows:
        return Rows(self.space, self.points[rows], self.labels[rows], self.classes, self.names[rows])

    def with_present_classes(self) -> tuple[Rows, Ints]:
        """These rows with only the classes that they have, numbered from 0; and those classes' old numbers."""
        present, labels = np.unique(self.labels, return_inverse=True)
        return replace(self, labels=labels, classes=len(present)), present

    def with_own_rivals(self, witness: Witness, present: Ints) -> Witness:
        """A witness on some of these rows, which was found among the classes `present` alone."""
        if self.classes == 2:
            return witness
        if witness.rivals is not None:
            return replace(witness, rivals=present[witness.rivals])
        order = np.argsort(self.names)
        labels = self.labels[order[np.searchsorted(self.names, witness.points, sorter=order)]]
        return replace(witness, rivals=present.sum() - labels)


def balanced_sample(labels: Ints, size: int) -> Ints:
    """A repeatable choice of rows, in which the classes have shares as equal as they can."""
    chances = np.random.default_rng(0).random(len(labels)) * np.bincount(labels)[labels]
    return np.sort(np.argsort(chances)[:size])


@dataclass(frozen=True)
class Family:
    """The terms that a polynomial may use: all of up to `degree` factors, or just those that are `listed`."""

    degree: int
    listed: list[Term] | None = None

    @classmethod
    def of(cls, terms: list[Term]) -> Family:
        return cls(max(map(len, terms)), terms)

    @property
    def witness_degree(self) -> int | None:
        """What a witness against the family gives as its degree."""
        return self.degree if self.listed is None else None

    @property
    def allows_new_origin(self) -> bool:
        """Whether it has every divisor of its terms, so that moving a column's origin keeps its span."""
        terms = self.listed or []
        return {term[:i] + term[i + 1 :] for term in terms for i in range(len(term))} <= set(terms)

    def size(self, space: Space) -> int:
        return space.count_terms(self.degree) if self.listed is None else len(self.listed)
