"""Proofs on counts, written out on the variables themselves; and the other way.

C(c, j) is the sum of all products of j members. A witness's weight on a row of counts is shared equally among
the points that have those counts, within the least subcube that has them all.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from oracle.arithmetic.integers import integers, primitive
from oracle.concept.space import Group, Space, counts_of
from oracle.concept.terms import Term
from oracle.concept.truth_table import pack_points, unpack_points
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.cube.counting import shared_out


def counted_witness(space: Space, witness: Witness) -> Witness:
    """A witness on variables is one on counts, whose terms are sums of its own."""
    weights: Counter[tuple[int, ...]] = Counter()
    counts = counts_of(space.groups or (), unpack_points(witness.points, len(space.variables)))
    for row, weight in zip(counts.tolist(), witness.weights.tolist(), strict=True):
        weights[tuple(row)] += weight
    return Witness(witness.degree, np.array(list(weights), np.int64), primitive(integers(weights.values())))


def plain_size(space: Space, polynomial: Polynomial) -> int:
    """How many products of members `plain_polynomial` has to write."""
    shapes = (_shape(space, term) for term in polynomial.terms)
    return sum(math.prod(math.comb(len(group.members), j) for group, j in shape) for shape in shapes)


def plain_polynomial(space: Space, polynomial: Polynomial) -> Polynomial:
    if space.groups is None:
        return polynomial
    negated = {member for group in space.groups for member in group.negated}
    weights: dict[Term, int] = defaultdict(int)
    for counted, weight in polynomial.items():
        for parts in product(*(combinations(group.members, j) for group, j in _shape(space, counted))):
            for term, sign in _multiplied_out(sorted(v for part in parts for v in part), negated):
                weights[term] += sign * weight
    return Polynomial.of(weights)


def _shape(space: Space, term: Term) -> list[tuple[Group, int]]:
    """Each group of the term, and how many of its members a product has."""
    return [((space.groups or ())[axis], j) for axis, j in Counter(term).items()]


def _multiplied_out(members: list[int], negated: set[int]) -> Iterator[tuple[Term, int]]:
    """The terms of a product in which each negated member is 1 − x."""
    optional = [member for member in members if member in negated]
    for size in range(len(optional) + 1):
        for absent in combinations(optional, size):
            yield tuple(member for member in members if member not in absent), (-1) ** (len(optional) - size)


def plain_witness(space: Space, witness: Witness, most: float) -> Witness | None:
    """None if it would have more than `most` points."""
    groups, counts = space.groups or (), witness.points
    if witness.degree == 0:
        return Witness(0, pack_points(space.representatives(counts)), witness.weights)
    lows, highs = counts.min(axis=0), counts.max(axis=0)
    varying = np.flatnonzero(lows < highs).tolist()
    free = [groups[axis].members[lows[axis] : highs[axis]] for axis in varying]
    choices = [list(zip(free, row, strict=True)) for row in (counts - lows)[:, varying].tolist()]
    lengths = [math.prod(math.comb(len(members), c) for members, c in choice) for choice in choices]
    if sum(lengths) > most:
        return None
    base = int(pack_points(space.representatives(lows[None]))[0])
    points = integers(
        base ^ sum(1 << member for part in parts for member in part)
        for choice in choices
        for parts in product(*(combinations(members, c) for members, c in choice))
    )
    return shared_out(witness, points, lengths)
