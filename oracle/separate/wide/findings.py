"""What the search on a wide concept has proved, on variables and on counts, and which of the two to report."""

import math
from collections.abc import Sequence
from dataclasses import replace

from oracle.answer.answer import Answer
from oracle.concept.space import Group, Space
from oracle.separate.bounds import Bounds, with_bounds
from oracle.separate.wide.counts import counted_witness, plain_polynomial, plain_size, plain_witness

_FEW_TERMS = 100
_GROWTH = 4
"""Groups help if a polynomial would otherwise have more than a few terms, and this many times as many."""
_WITNESS_POINTS = 1000


class Findings:
    """`plain` holds proofs on the variables. After `count_in`, proofs on the counts of `space` are held too."""

    def __init__(self, variables: tuple[str, ...], asked: int | None) -> None:
        self.variables, self.space = variables, Space(variables)
        self.plain, self._counted = Bounds(asked), Bounds(asked)
        self.conflicts: list[int] = []
        self._expandable = False

    def count_in(self, groups: Sequence[Group], expandable: bool) -> Bounds:
        """The bounds for proofs on these counts. `expandable`: the checker can do without the groups."""
        self.space, self._expandable = Space(self.variables, groups=tuple(groups)), expandable
        if self.plain.witness is not None:
            self._counted.record(counted_witness(self.space, self.plain.witness), self.plain.witness.method)
        return self._counted

    @property
    def settled(self) -> bool:
        self._write_out()
        return self.plain.settled or self._counted.settled

    def answer(self, blank: Answer, reason: str | None) -> Answer:
        self._write_out()
        if _progress(self.plain) >= _progress(self._counted):
            return with_bounds(blank, self.plain, reason)
        return with_bounds(replace(blank, space=self.space), self._counted, reason)

    def _write_out(self) -> None:
        """Copy the proofs on counts to `plain`, where they are better and stay small."""
        polynomial, witness = self._counted.polynomial, self._counted.witness
        single = all(size == 2 for size in self.space.sizes)
        if witness is not None and self._counted.lower > self.plain.lower:
            most = math.inf if single else max(_WITNESS_POINTS, _GROWTH * len(witness.points))
            if (points := plain_witness(self.space, witness, most)) is not None:
                self.plain.record(points, witness.method)
        upper = self.plain.upper
        if polynomial is not None and self._expandable and (upper is None or polynomial.degree < upper):
            most = max(_FEW_TERMS, _GROWTH * len(polynomial.terms))
            if plain_size(self.space, polynomial) <= most:
                self.plain.record(plain_polynomial(self.space, polynomial), polynomial.method)


def _progress(bounds: Bounds) -> tuple[bool, int, float]:
    return bounds.settled, bounds.lower, -math.inf if bounds.upper is None else -bounds.upper
