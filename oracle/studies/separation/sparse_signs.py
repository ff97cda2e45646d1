"""The sign of each coefficient in a sparse cone. `signs.py` has the argument, and the dense search."""

from typing import Any

import numpy as np
from scipy import sparse

from oracle.base.arithmetic.integers import Floats, Ints, largest, primitive
from oracle.base.limits import Budget
from oracle.search.linear.program import Domain, Program, by_ortools
from oracle.search.linear.rounding import rounded
from oracle.studies.separation.audit.sparse import Matrix, Row, null_space
from oracle.studies.separation.facial_reduction import (
    Reduced,
    Weights,
    as_pairs,
    connected_blocks,
    distinct_rows,
    negated,
)
from oracle.studies.separation.overlap import Face
from oracle.studies.separation.result import Estimate
from oracle.studies.separation.signs import Signs

_WIDE = 24
"""A block with more unknowns is first tried with sparse linear programs."""


class SparseSigns:
    """What is known of each coefficient of a reduced cone. It outlives a `LimitError`.

    Coefficients that are the same function of the unknowns are settled together. Most are a multiple of one
    inequality's lead, which proves their sign.
    """

    def __init__(self, face: Reduced) -> None:
        self._face, self._forms = face, [entries for entries, _ in face.free.primitive_rows()]
        self._distinct = distinct_rows(face.leads, np.flatnonzero(face.leads.lengths))
        self._known: dict[Row, tuple[Estimate, Weights | None]] = {((), ()): (Estimate.FINITE, None)}
        self.directions = [face.direction] if self._distinct else []
        for form, value in zip(self._forms, face.free.dot(face.direction).tolist(), strict=True):
            if match := self._distinct.get(form if value > 0 else negated(form)):
                self._known[form] = (
                    Estimate.PLUS_INFINITY if value > 0 else Estimate.MINUS_INFINITY,
                    {match[0]: 1},
                )
            elif not value:
                self._known.setdefault(form, (Estimate.INDETERMINATE, None))

    def estimates(self) -> list[tuple[Estimate, Weights | None]]:
        """Return each coefficient's estimate, with the proof of its sign if it has one."""
        return [self._known.get(form, (Estimate.UNDECIDED, None)) for form in self._forms]

    def settle(self, budget: Budget) -> None:
        """Search the blocks that hold the other coefficients. One direction serves for all blocks at once."""
        forms = [form for form in dict.fromkeys(self._forms) if form not in self._known]
        rows = np.array([row for row, _ in self._distinct.values()], np.int64)
        both = Matrix.of_rows([*self._distinct, *forms], self._face.leads.width)
        for block, columns in sorted(connected_blocks(both), key=lambda block: len(block[1])) if forms else ():
            own, asked = (
                rows[block[block < len(rows)]],
                [forms[at - len(rows)] for at in block[block >= len(rows)]],
            )
            if asked:
                found = self._by_sparse_programs(own, columns, asked, budget) if len(columns) > _WIDE else 0
                if asked := [form for form in asked if form not in self._known]:
                    self._by_dense_search(own, columns, asked, found, budget)

    def _by_sparse_programs(self, rows: Ints, columns: Ints, forms: list[Row], budget: Budget) -> int:
        """Settle the forms that floating point is fine enough for. Returns the number of directions added."""
        matrix, found = Matrix.of_rows(forms, self._face.leads.width), 0
        signs = np.sign(matrix.dot(self._face.direction)).astype(np.int64)
        programs = _Programs(self._face.leads.take(rows), matrix.signed(signs), columns, budget)
        pending = np.ones(len(forms), bool)
        for j, form in enumerate(forms):
            if not pending[j]:
                continue
            pending[j] = False
            if (proof := programs.proof(j)) is not None:
                estimate = Estimate.PLUS_INFINITY if signs[j] > 0 else Estimate.MINUS_INFINITY
                self._known[form] = estimate, {int(rows[at]): weight for at, weight in proof.items()}
            elif (direction := programs.reversal(j, np.flatnonzero(pending))) is not None:
                self._add(found := found + 1, columns, direction[columns])
                for at in np.flatnonzero(programs.forms.dot(direction) <= 0):
                    self._known[forms[at]], pending[at] = (Estimate.INDETERMINATE, None), False
        return found

    def _by_dense_search(self, rows: Ints, columns: Ints, forms: list[Row], found: int, budget: Budget) -> None:
        """The block has `found` directions so far, beside the first."""
        pairs = as_pairs(self._face.leads.take(rows).dense(columns, budget), budget)
        face, matrix = (
            Face.of(pairs, np.eye(len(columns), dtype=np.int64)),
            Matrix.of_rows(forms, self._face.leads.width),
        )
        signs = Signs(face, self._face.direction[columns], matrix.dense(columns, budget))
        try:
            signs.settle(budget)
        finally:
            for number, direction in enumerate(signs.directions[1:], found + 1):
                self._add(number, columns, direction)
            for j, form in enumerate(forms):
                weights = None
                if (proof := signs.proofs.get(j)) is not None:
                    weights = dict(zip(rows[proof.points].tolist(), proof.weights.tolist(), strict=True))
                self._known[form] = signs.estimates[j], weights

    def _add(self, number: int, columns: Ints, weights: Ints) -> None:
        """Make these weights one block's part of the direction with this number."""
        if number == len(self.directions):
            self.directions.append(self._face.direction.astype(object))
        self.directions[number][columns] = weights.astype(object)


class _Programs:
    """Sparse linear programs on one block, whose `forms` are all positive in some direction.

    What they propose is checked exactly, and None stands for both no solution and an inexact one.
    """

    def __init__(self, leads: Matrix, forms: Matrix, columns: Ints, budget: Budget) -> None:
        self._leads, self.forms, self._columns, self._budget = leads, forms, columns, budget
        self._peaks = np.ones(leads.width, object)
        np.maximum.at(self._peaks, leads.columns, np.abs(leads.values).astype(object))
        self._rough_leads, self._rough_forms = self._rough(leads), self._rough(forms)
        self._transposed = sparse.csr_matrix(self._rough_leads.T)

    def _rough(self, matrix: Matrix) -> sparse.csr_array:
        """In floats, with the columns scaled alike in every matrix, and then each row to a peak of 1."""
        scaled = matrix.values.astype(object) * (largest(self._peaks) // self._peaks[matrix.columns])
        values = (scaled / np.maximum.reduceat(np.abs(scaled), matrix.starts[:-1])[matrix.rows]).astype(float)
        places = (matrix.rows, np.searchsorted(self._columns, matrix.columns))
        return sparse.csr_array((values, places), (matrix.height, len(self._columns)))

    def _solved(self, costs: Floats, matrix: Any, lower: Floats, equations: bool = False) -> Floats | None:
        self._budget.check()
        program = Program(Domain.REAL, costs, matrix, lower, np.full(len(costs), np.inf))
        return by_ortools(program, self._budget.remaining, equations).values

    def proof(self, j: int) -> Weights | None:
        """Return weights under which some leads sum to a positive multiple of form j."""
        target = self._rough_forms[[j]].toarray()[0]
        if (rough := self._solved(np.ones(self._leads.height), self._transposed, target, True)) is None:
            return None
        used = np.flatnonzero(rough > 1e-9)
        parts = (self._leads.take(used), self.forms.take(np.array([j])))
        rows = [
            (row[0], [value * multiple for value in row[1]])
            for part in parts
            for row, multiple in part.primitive_rows()
        ]
        solutions = null_space(Matrix.of_rows(rows, self._leads.width).transposed(), self._budget)
        weights = solutions.dot(np.ones(solutions.width, np.int64))
        *shares, last = (weights if weights[-1] < 0 else -weights).tolist()
        exact = {row: share for row, share in zip(used.tolist(), shares, strict=True) if share}
        return exact if last and min(shares, default=0) >= 0 else None

    def reversal(self, j: int, others: Ints) -> Ints | None:
        """Return a direction in which all the inequalities lead, and form j and many `others` are negative."""
        rows = sparse.vstack([self._rough_leads, -self._rough_forms[np.append(j, others)]])
        shortfalls = sparse.eye_array(rows.shape[0], format="csr")[:, rows.shape[0] - len(others) :]
        costs = np.repeat([0, 1], [2 * len(self._columns), len(others)])
        if (
            rough := self._solved(costs, sparse.hstack([rows, -rows, shortfalls]), np.ones(rows.shape[0]))
        ) is None:
            return None
        above, below = rough[: 2 * len(self._columns)].reshape(2, -1)
        direction = np.zeros(self._leads.width, object)
        # Every lead is at least 1, and rounding moves it by at most half for each of its entries.
        whole = rounded((above - below) * 2 * max(largest(self._leads.lengths), largest(self.forms.lengths)))
        direction[self._columns] = whole.astype(object) * (largest(self._peaks) // self._peaks[self._columns])
        direction = primitive(direction)
        return direction if self._leads.dot(direction).min() > 0 and self.forms.dot(direction)[j] <= 0 else None
