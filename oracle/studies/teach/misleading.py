"""Descriptions from which naive Bayes learns the wrong concept: Theorem 3.1 of Jaeger (2003).

The *victim* is the point that will be misclassified. It must lie in the subcube spanned by the other class, so
that this class gives it some probability. Copies of another point of the victim's class, the *decoy*, take the
victim's probability in its own class towards 0, and mislead the classical learner. Copies of the whole other
class then raise that class's prior without limit, and mislead the Bayesian learner.
"""

import math

import numpy as np

from oracle.base.arithmetic.integers import Bools, Floats, Ints, integers
from oracle.concepts.truth_table import unpack_points


def why_none_misleads(positive: Bools) -> str | None:
    """Say why every description of this concept teaches it to the classical learner; None if some does not."""
    n, count = len(positive).bit_length() - 1, int(positive.sum())
    if count in (0, len(positive)):
        return "a constant concept is general in no component, and its descriptions have only one class"
    if 2 * count == len(positive):
        points = np.flatnonzero(positive)
        if np.bitwise_or.reduce(points ^ points[0]) != (1 << n) - 1:
            return "the concept is a single literal, so every description teaches it"
    if count in (1, len(positive) - 1):
        return (
            "one class is a single point, so the concept is general in no component, and every description "
            "teaches it to the classical learner; only a lopsided prior can mislead the Bayesian one"
        )
    return None


def misleading_counts(positive: Bools) -> tuple[Ints, int]:
    """How often each point occurs, and the victim. `why_none_misleads` must have no objection."""
    n = len(positive).bit_length() - 1
    bits = unpack_points(np.arange(len(positive)), n)
    members = np.stack([~positive, positive]).astype(np.int64)
    sizes, ones = members.sum(axis=1), members @ bits
    victim = _likeliest_victim(bits, positive, ones / sizes[:, None])
    own = int(positive[victim])
    friends = np.flatnonzero(members[own])
    decoy = int(friends[np.bitwise_count(friends ^ victim).argmax()])

    agreeing = np.where(bits[victim], ones, sizes[:, None] - ones).tolist()
    shared, size, rivals = (bits[decoy] == bits[victim]).tolist(), int(sizes[own]), int(sizes[1 - own])
    rival_odds = math.prod(agreeing[1 - own])
    extra = 0
    while True:
        own_odds = math.prod(count + extra * same for count, same in zip(agreeing[own], shared, strict=True))
        # P(victim | own) and P(victim | other), over a common denominator.
        ours, theirs = own_odds * rivals**n, rival_odds * (size + extra) ** n
        if ours < theirs:
            break
        extra = 2 * extra + 1
    copies = ours * (size + extra) // (theirs * rivals) + 1
    counts = np.where(members[own], 1, np.array(copies, object))
    counts[decoy] += extra
    return integers(counts), victim


def _likeliest_victim(bits: Ints, positive: Bools, shares: Floats) -> int:
    """The point that an enumeration comes closest to misclassifying."""
    false, true = np.log(np.stack([1 - shares, shares]) + 1e-300)  # a zero outweighs any sum of the others
    slopes = true - false
    odds = bits @ (slopes[1] - slopes[0]) + (false[1] - false[0]).sum()
    return int(np.where(positive, -odds, odds).argmax())
