"""Trades: witnesses against degree 1 that set two points against two, each of weight 1.

In a game, the two positive points are winning coalitions that swap some members and so become two losing ones.
"""

import numpy as np

from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, total
from oracle.concepts.space import Space


def is_trade(witness: Witness) -> bool:
    """Whether the witness is against degree 1 and has four points, counting each as often as its weight."""
    return witness.degree == 1 and total(witness.weights) == 4


def coalitions_with_counts(space: Space, counts: Ints) -> Ints:
    """Four rows of 0/1 variables for a trade on the counts of groups, given with one class's pair first.

    Within a pair, the second row takes a group's members from where the first left off, and wraps round. So
    both pairs have each member equally often.
    """
    rows = np.zeros((4, len(space.variables)), np.int64)
    for group, sizes in zip(space.groups or (), counts.T, strict=True):
        members = list(group.members)
        places = (np.arange(len(members)) - np.array([[0], [sizes[0]], [0], [sizes[2]]])) % len(members)
        rows[:, members] = (places < sizes[:, None]) ^ np.isin(members, group.negated)
    return rows
