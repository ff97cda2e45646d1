"""Groups that flip or force the label peel off a decision diagram, and proofs for the rest are lifted back.

Proofs here are on counts: a term repeats group g for C(c_g, j), and a witness's points are rows of counts.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, binomials, integers
from oracle.base.limits import Budget
from oracle.concepts.space import Group, Space, counts_of
from oracle.concepts.terms import Term
from oracle.concepts.wide.diagram import Diagram
from oracle.search.wide.groups import is_irrelevant

_SMALL_GROUPS = range(2, 9)
"""Groups of these sizes are also tried at each count between their ends."""
_MOST_FLIPS = 500
"""A parity of m variables has m² numbers of m bits to check, so proofs go no further than this."""


@dataclass(frozen=True, slots=True)
class Peel:
    """A group that is taken out, by holding it at `count` from here on.

    It *forces* the label if every labelled point with a higher count has the label `above`, and every one with
    a lower count has the other. A pair of digits does so in the carry of a sum. If `above` is None the group
    *flips*: each member changes every label. `examples` are the counts of a negative and a positive point
    before the group was held.
    """

    axis: int
    count: int
    above: int | None
    examples: Ints


@dataclass(frozen=True, eq=False)
class Peeling:
    """A `Reduction` to `diagram`: the `kept` groups, with all other variables as in `base`."""

    space: Space
    peels: list[Peel]
    diagram: Diagram
    kept: list[int]
    base: Ints

    @classmethod
    def of(cls, diagram: Diagram, space: Space, budget: Budget) -> Peeling:
        groups = space.groups or ()
        kept = sorted(
            range(len(groups)), key=lambda axis: min(map(diagram.levels.__getitem__, groups[axis].members))
        )
        peels: list[Peel] = []
        base = space.representatives(np.zeros((1, len(groups)), np.int64))[0]
        before = None
        while kept != before:
            before, kept = kept, []
            for axis in before:
                group = groups[axis]
                if is_irrelevant(diagram, group.members[0], budget):
                    continue
                if (found := _peelable(diagram, group)) is None:
                    kept.append(axis)
                    continue
                count, above = found
                examples = np.array([diagram.point(function) for function in diagram.classes])
                peels.append(Peel(axis, count, above, counts_of(groups, examples)))
                for peel in peels[:-1]:
                    peels[-1].examples[:, peel.axis] = peel.count
                values = _with_count(group, count)
                base[list(values)] = list(values.values())
                diagram = diagram.restricted(values)
        return cls(space, peels, diagram, sorted(kept), base)

    @property
    def gain(self) -> int:
        """What the peeled groups add to the degree of a rest that has both labels."""
        return sum(self.space.sizes[peel.axis] - 1 for peel in self.peels if peel.above is None)

    @property
    def liftable(self) -> bool:
        """Whether the flipping groups leave a proof of a size that can be checked."""
        return (
            math.prod(self.space.sizes[peel.axis] for peel in self.peels if peel.above is None)
            <= _MOST_FLIPS + 1
        )

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial:
        """p · (−1)^c for a flipping group; p + above · M · (c − count) for a forcing one, with M > |p|."""
        weights = {tuple(self.kept[axis] for axis in term): weight for term, weight in polynomial.items()}
        sizes = self.space.sizes
        ends = {label: _reach(weights, sizes, label) for label in (-1, 1)}
        for peel in reversed(self.peels):
            members = sizes[peel.axis] - 1
            if peel.above is None:
                weights = {
                    tuple(sorted(term + (peel.axis,) * j)): weight * (-2) ** j
                    for term, weight in weights.items()
                    for j in range(members + 1)
                }
                ends = dict.fromkeys(ends, max(ends.values()))
                continue
            spans = {peel.above: members - peel.count, -peel.above: peel.count}
            push = 1 + max(0, *(ends[-label] for label, span in spans.items() if span))
            weights[(peel.axis,)] = peel.above * push
            weights[()] = weights.get((), 0) - peel.above * push * peel.count
            ends = {label: ends[label] + push * span for label, span in spans.items()}
        return Polynomial.of(weights)

    def lift_witness(self, witness: Witness) -> Witness:
        points = np.repeat(self.space.points_of(self.base[None]), len(witness.points), axis=0)
        points[:, self.kept] = witness.points
        lifted = self.witness_from_peels(replace(witness, points=points))
        assert lifted is not None
        return lifted

    def witness_from_peels(self, witness: Witness | None = None) -> Witness | None:
        """Undo the peels on a witness, last first. Given none, they make one themselves, if there are any."""
        room = _MOST_FLIPS + 1
        for peel in reversed(self.peels):
            if peel.above is None:
                single = Witness(-1, peel.examples[:1], np.ones(1, np.int64))
                members = min(self.space.sizes[peel.axis] - 1, room - 1)
                witness, room = _flipped(witness or single, peel.axis, members), room // (members + 1)
            elif witness is None:
                witness = Witness(0, peel.examples, np.ones(2, np.int64))
        return witness


def _peelable(diagram: Diagram, group: Group) -> tuple[int, int | None] | None:
    """If the group flips or forces: the count to hold it at, and the label above that count."""
    if not all(function.satisfiable() for function in diagram.classes):
        return None
    first, members = group.members[0], len(group.members)
    false, true = (diagram.restricted({first: value ^ (first in group.negated)}).classes for value in (0, 1))
    if false == true[::-1]:
        return 0, None
    for count, side, direction in ((0, true, 1), (members, false, -1)):
        for label, opposite in zip((1, -1), side, strict=True):
            if not opposite.satisfiable():
                return count, direction * label
    if members not in _SMALL_GROUPS:
        return None
    faces = (diagram.restricted(_with_count(group, count)) for count in range(members + 1))
    negative, positive = np.array([[part.satisfiable() for part in face.classes] for face in faces]).T
    for above, higher, lower in ((1, positive, negative), (-1, negative, positive)):
        if not lower[(count := int(higher.argmax())) + 1 :].any():
            return count, above
    return None


def _with_count(group: Group, count: int) -> dict[int, int]:
    """Values for the members, of which the first so many count."""
    negated = set(group.negated)
    return {member: (rank < count) ^ (member in negated) for rank, member in enumerate(group.members)}


def _reach(weights: dict[Term, int], sizes: Sequence[int], label: int) -> int:
    """An upper bound on label · polynomial."""
    return sum(
        label * weight * math.prod(math.comb(sizes[axis] - 1, term.count(axis)) for axis in set(term))
        for term, weight in weights.items()
        if not term or label * weight > 0
    )


def _flipped(witness: Witness, axis: int, members: int) -> Witness:
    """Σ_c (−1)^c C(m, c) C(c, j) is 0 for every j below m, so the degree goes up by m."""
    points = np.repeat(witness.points, members + 1, axis=0)
    points[:, axis] = np.tile(np.arange(members + 1), len(witness.points))
    shares = list(binomials(members))
    weights = integers(weight * share for weight in witness.weights.tolist() for share in shares)
    return Witness((witness.degree or 0) + members, points, weights)
