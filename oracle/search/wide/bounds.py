"""What the search on a wide concept has proved, on variables and on counts, and which of the two to report.

Proofs on the variables are easier to read and to check, so they are preferred unless they are much longer.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.witness import Witness
from oracle.base.limits import Budget
from oracle.concepts.space import Group, Space
from oracle.concepts.truth_table import pack_points
from oracle.concepts.wide.network import Network
from oracle.search.bounds import Bounds, with_bounds
from oracle.search.grid.counts import (
    averaged_polynomial,
    grouped_witness,
    sampled_orbits,
    ungrouped_polynomial,
    ungrouped_size,
    ungrouped_witness,
)
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.race import separate_rows

_FEW_TERMS = 100
_GROWTH = 4
"""Groups help if a polynomial would otherwise have more than a few terms, and this many times as many."""
_WITNESS_POINTS = 1000
_THINNED_TERMS, _POINTS_PER_TERM = 1500, 12


class WideBounds:
    """Bounds on the variables and, after `count_in`, on the counts of `space`; or points with both labels."""

    def __init__(self, variables: tuple[str, ...], asked: int | None) -> None:
        self.variables, self.space = variables, Space(variables)
        self.on_variables, self._on_counts = Bounds(asked), Bounds(asked)
        self.conflicts: list[int] = []
        self._expandable = False

    def follow(self, improved: Callable[[object], None]) -> None:
        """Have it called whenever either kind of bounds improves."""
        self.on_variables.improved = self._on_counts.improved = improved

    def count_in(self, groups: Sequence[Group], expandable: bool) -> Bounds:
        """The bounds for proofs on the counts of these groups.

        `expandable` says that the checker could also verify a polynomial that is rewritten on the variables.
        """
        self.space, self._expandable = Space(self.variables, groups=tuple(groups)), expandable
        if self.on_variables.witness is not None:
            self._on_counts.record(grouped_witness(self.space, self.on_variables.witness))
        return self._on_counts

    @property
    def settled(self) -> bool:
        self._write_out()
        return self.on_variables.settled or self._on_counts.settled

    def answer(self, blank: Answer, reason: str | None) -> Answer:
        self._write_out()
        if _progress(self.on_variables) >= _progress(self._on_counts):
            return with_bounds(blank, self.on_variables, reason)
        bounds = replace(self._on_counts, improved=None)
        if self.on_variables.polynomial is not None and bounds.polynomial is None:
            bounds.record(averaged_polynomial(self.space, self.on_variables.polynomial))
        return with_bounds(replace(blank, space=self.space), bounds, reason)

    def thin_witness(self, network: Network, budget: Budget) -> None:
        """An answer cannot join a polynomial on the variables with a witness on counts.

        If that witness is too long to write out, a sample of the points with its counts often holds a
        short one.
        """
        witness = self._on_counts.witness
        if self.settled or witness is None or self.on_variables.polynomial is None:
            return
        family, space = Family(self._on_counts.lower - 1), Space(self.variables)
        if self._on_counts.lower > self.on_variables.lower and family.size(space) <= _THINNED_TERMS:
            points = sampled_orbits(self.space, witness.points, _POINTS_PER_TERM * family.size(space))
            rows = Rows(
                space, points, (network.labels(points, budget) > 0).astype(np.int64), 2, pack_points(points)
            )
            if isinstance(proof := separate_rows(rows, family, budget), Witness):
                self.on_variables.record(proof)

    def _write_out(self) -> None:
        """Copy the proofs on counts to the variables, where they are better and stay small."""
        polynomial, witness = self._on_counts.polynomial, self._on_counts.witness
        single = all(size == 2 for size in self.space.sizes)
        if witness is not None and self._on_counts.lower > self.on_variables.lower:
            most = math.inf if single else max(_WITNESS_POINTS, _GROWTH * len(witness.points))
            if (points := ungrouped_witness(self.space, witness, most)) is not None:
                self.on_variables.record(points)
        upper = self.on_variables.upper
        if polynomial is not None and self._expandable and (upper is None or polynomial.degree < upper):
            most = max(_FEW_TERMS, _GROWTH * len(polynomial.terms))
            if ungrouped_size(self.space, polynomial) <= most:
                self.on_variables.record(ungrouped_polynomial(self.space, polynomial))


def _progress(bounds: Bounds) -> tuple[bool, int, float]:
    return bounds.settled, bounds.lower, -math.inf if bounds.upper is None else -bounds.upper
