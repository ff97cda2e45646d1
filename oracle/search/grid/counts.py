"""Rewrite proofs on the counts of groups as proofs on the variables themselves, and the other way round.

C(c, j) is the sum of all products of j members. A witness's weight on a row of counts is shared equally among
the points that have those counts, within the least subcube that has all of the witness's counts.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np

from oracle.answers.classifiers.blocks import outer_sum
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.trade import is_trade
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, holding, integers, primitive
from oracle.concepts.space import Group, Space
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import pack_points, unpack_points


def grouped_witness(space: Space, witness: Witness) -> Witness:
    """Rewrite a witness on the counts. It still balances, as each term there is a sum of its own terms."""
    weights: Counter[tuple[int, ...]] = Counter()
    counts = space.points_of(unpack_points(witness.points, len(space.variables)))
    if is_trade(witness):  # its four points stay four, even if two have the same counts
        return replace(witness, points=counts)
    for row, weight in zip(counts.tolist(), witness.weights.tolist(), strict=True):
        weights[tuple(row)] += weight
    return replace(
        witness, points=np.array(list(weights), np.int64), weights=primitive(integers(weights.values()))
    )


def averaged_polynomial(space: Space, polynomial: Polynomial) -> Polynomial:
    """A separator on counts: the average of one on variables over all swaps within the groups.

    A product of j of a group's m members averages to C(c, j) / C(m, j). Variables in no group are set to 0.
    """
    groups = space.groups or ()
    axes = {member: axis for axis, group in enumerate(groups) for member in group.members}
    negated = {member for group in groups for member in group.negated}
    weights: dict[Term, Fraction] = defaultdict(Fraction)
    for term, weight in polynomial.items():
        for members, sign in multiplied_out(list(term), negated) if axes.keys() >= set(term) else ():
            counted = tuple(sorted(axes[member] for member in members))
            ways = math.prod(math.comb(len(group.members), j) for group, j in _shape(space, counted))
            weights[counted] += Fraction(sign * weight, ways)
    common = math.lcm(*(weight.denominator for weight in weights.values()))
    whole = Polynomial.of({term: int(weight * common) for term, weight in weights.items()})
    return replace(whole, method=polynomial.method)


def ungrouped_size(space: Space, polynomial: Polynomial) -> int:
    """How many products of members `ungrouped_polynomial` has to write."""
    shapes = (_shape(space, term) for term in polynomial.terms)
    return sum(math.prod(math.comb(len(group.members), j) for group, j in shape) for shape in shapes)


def ungrouped_polynomial(space: Space, polynomial: Polynomial) -> Polynomial:
    """Rewrite a polynomial on the variables."""
    if space.groups is None:
        return polynomial
    negated = {member for group in space.groups for member in group.negated}
    weights: dict[Term, int] = defaultdict(int)
    for counted, weight in polynomial.items():
        for parts in product(*(combinations(group.members, j) for group, j in _shape(space, counted))):
            for term, sign in multiplied_out(sorted(v for part in parts for v in part), negated):
                weights[term] += sign * weight
    return replace(Polynomial.of(weights), method=polynomial.method)


def _shape(space: Space, term: Term) -> list[tuple[Group, int]]:
    """Each group of the term, and how many of its members a product has."""
    return [((space.groups or ())[axis], j) for axis, j in Counter(term).items()]


def multiplied_out(members: list[int], negated: set[int]) -> Iterator[tuple[Term, int]]:
    """The terms of a product in which each negated member is 1 − x."""
    optional = [member for member in members if member in negated]
    for size in range(len(optional) + 1):
        for absent in combinations(optional, size):
            yield tuple(member for member in members if member not in absent), (-1) ** (len(optional) - size)


def ungrouped_witness(space: Space, witness: Witness, most: float = math.inf) -> Witness | None:
    """Rewrite a witness on the variables, or return None if it would have more than `most` points."""
    groups, counts = space.groups or (), witness.points
    if witness.degree == 0:
        return replace(witness, points=pack_points(space.representatives(counts)))
    lows, highs = counts.min(axis=0), counts.max(axis=0)
    varying = np.flatnonzero(lows < highs).tolist()
    free = [groups[axis].members[lows[axis] : highs[axis]] for axis in varying]
    # For each row of counts: the members that vary in the subcube, by group, and how many of them are true.
    choices = [
        [pair for pair in zip(free, row, strict=True) if pair[1]]
        for row in (counts - lows)[:, varying].tolist()
    ]
    lengths = [math.prod(math.comb(len(members), c) for members, c in choice) for choice in choices]
    if sum(lengths) > most:
        return None
    subsets = cache(subset_masks)
    flips = np.concatenate([unions([subsets(members, c) for members, c in choice]) for choice in choices])
    corner = pack_points(space.representatives(lows[None]))
    points, common = integers(flips ^ corner), math.lcm(*lengths)
    shares = integers(
        y * (common // length) for y, length in zip(witness.weights.tolist(), lengths, strict=True)
    )
    order = np.argsort(points)
    return replace(witness, points=points[order], weights=np.repeat(primitive(shares), lengths)[order])


def sampled_orbits(space: Space, counts: Ints, size: int) -> Ints:
    """Up to so many distinct rows of 0/1 values that have these counts, from the least subcube that has all."""
    random, rows = np.random.default_rng(0), space.representatives(np.resize(counts, (size, counts.shape[1])))
    for group, low, high in zip(space.groups or (), counts.min(axis=0), counts.max(axis=0), strict=True):
        free = list(group.members[low:high])
        negated = np.isin(free, group.negated)
        rows[:, free] = random.permuted(rows[:, free] ^ negated, axis=1) ^ negated
    return np.unique(rows, axis=0).astype(np.int64)


def unions(choices: list[Ints]) -> Ints:
    """Every union of one bit mask from each list, the first list varying fastest. The lists share no bit."""
    return outer_sum([np.zeros(1, np.int64), *choices])


def subset_masks(variables: tuple[int, ...], size: int) -> Ints:
    """The bit masks of all sets of this many of the variables."""
    empty = holding(np.zeros(0, np.int64), 2 << max(variables, default=0))
    by_size = {0: np.zeros(1, empty.dtype)}
    for seen, variable in enumerate(variables, 1):
        reachable = range(max(0, size - (len(variables) - seen)), min(seen, size) + 1)
        by_size = {
            k: np.concatenate([by_size.get(k, empty), by_size.get(k - 1, empty) | 1 << variable])
            for k in reachable
        }
    return by_size[size]
