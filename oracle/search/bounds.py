"""The best proofs about a concept's degree so far, and how those of a smaller concept are carried over."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

from oracle.answers.answer import Answer, Status
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness

Proof: TypeAlias = Polynomial | Witness
"""What settles one degree: a polynomial if it is enough, and a witness if it is not."""


class Reduction(Protocol):
    """A smaller concept that is as hard as the whole, with the way to rewrite its proofs for the whole.

    That rewriting is called *lifting*. `Bounds.through` applies it, and carries over each proof's `method`.
    """

    @property
    def gain(self) -> int:
        """How much the whole concept's degree exceeds the smaller one's, if the smaller has both labels."""

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial: ...

    def lift_witness(self, witness: Witness) -> Witness: ...


@dataclass(slots=True)
class Bounds:
    """The best polynomial and witness that a search has recorded. They outlive a `LimitError`.

    With `asked`, the search is over once that one degree is settled.
    """

    asked: int | None = None
    polynomial: Polynomial | None = None
    witness: Witness | None = None
    floor: int = 0
    """A lower bound whose proof the caller holds."""
    improved: Callable[[Proof], object] | None = None
    """Is called with each proof that is kept."""
    ceiling: float = math.inf
    """An upper bound whose proof the caller holds. The search may stop when the lower bound reaches it."""

    @property
    def lower(self) -> int:
        if self.witness is None or self.witness.degree is None:
            return self.floor
        return max(self.floor, self.witness.degree + 1)

    @property
    def upper(self) -> int | None:
        return None if self.polynomial is None else self.polynomial.degree

    @property
    def settled(self) -> bool:
        upper = self.upper
        if self.lower >= self.ceiling:
            return True
        if self.asked is None:
            return upper is not None and self.lower >= upper
        return self.lower > self.asked or (upper is not None and upper <= self.asked)

    def record(self, proof: Proof, method: str | None = Finder.STRUCTURE) -> None:
        """Keep the proof if it improves on the one held. `method` applies unless the proof names its own."""
        proof = replace(proof, method=proof.method or method)
        if isinstance(proof, Polynomial):
            if self.polynomial is not None and proof.degree >= self.polynomial.degree:
                return
            self.polynomial = proof
        elif proof.degree is None or proof.degree >= self.lower:
            self.witness = proof
        else:
            return
        if self.improved is not None:
            self.improved(proof)

    @contextmanager
    def through(self, reduction: Reduction) -> Iterator[Bounds]:
        """Bounds for the reduction's smaller concept. Its proofs are lifted, however its search ends.

        If these bounds are being followed, each proof is lifted as it comes, and not just the last.
        """
        gain = reduction.gain
        inner = Bounds(None if self.asked is None else self.asked - gain, floor=max(0, self.lower - gain))

        def lift(proof: Proof) -> None:
            if isinstance(proof, Polynomial):
                self.record(reduction.lift_polynomial(proof), proof.method)
            else:
                self.record(reduction.lift_witness(proof), proof.method)

        inner.improved = lift if self.improved else None
        inner.ceiling = self.ceiling - gain
        try:
            yield inner
        finally:
            for proof in (inner.polynomial, inner.witness):
                if proof is not None and inner.improved is None:
                    lift(proof)


def with_bounds(answer: Answer, bounds: Bounds, reason: str | None = None) -> Answer:
    """The blank answer filled in from a search's results. `reason` says why the search stopped, if it did."""
    status, degree = Status.UNDECIDED, None
    if answer.question.terms is not None:
        if bounds.polynomial is not None:
            status, degree = Status.SOLVED, bounds.upper
        elif bounds.witness is not None:
            status = Status.INSEPARABLE
    elif bounds.asked is not None and bounds.lower > bounds.asked:
        status = Status.INSEPARABLE
    elif bounds.settled:
        status, degree = Status.SOLVED, bounds.lower if bounds.asked is None else bounds.asked
    return replace(
        answer,
        status=status,
        degree=degree,
        bounds=(bounds.lower, bounds.upper),
        polynomial=bounds.polynomial,
        witness=bounds.witness,
        reason=reason if status is Status.UNDECIDED else None,
    )
