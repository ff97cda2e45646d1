"""Irrelevant and interchangeable variables of a truth table.

"Unlabelled" counts as a third value that must match: agreement on the labelled pairs alone is not enough.
"""

from collections.abc import Iterable

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.base.arithmetic.transforms import halves, walsh_sums
from oracle.concepts.space import Group


def same(first: Ints, second: Ints, sign: int = 1) -> bool:
    """Whether first = sign · second. Most pairs differ somewhere in a thin sample, so that is tried first."""
    if first.size > 4096:
        sample = slice(None, None, first.size // 331 | 1)  # a step far from any power of two
        if not np.array_equal(first.flat[sample], sign * second.flat[sample]):
            return False
    return np.array_equal(first, second if sign == 1 else -second)


def relevant_variables(labels: Ints) -> list[int]:
    return [i for i in range(len(labels).bit_length() - 1) if not same(*halves(labels, i))]


def interchangeable(labels: Ints, variables: Iterable[int]) -> tuple[Group, ...]:
    """The variables in groups within which any two can be swapped, once the negated members are flipped."""
    groups: list[Group] = []
    # Each variable's correlation with the label. Variables that can be swapped have the same, up to its sign.
    leanings = np.abs(walsh_sums(labels.astype(np.float32))[1 << np.arange(len(labels).bit_length() - 1)])
    for variable in sorted(variables):
        for index, group in enumerate(groups):
            if leanings[first := group.members[0]] != leanings[variable]:
                continue
            quarters = labels.reshape(-1, 2, 1 << (variable - first - 1), 2, 1 << first)
            if same(quarters[:, 0, :, 1], quarters[:, 1, :, 0]):
                groups[index] = Group((*group.members, variable), group.negated)
                break
            if same(quarters[:, 0, :, 0], quarters[:, 1, :, 1]):
                groups[index] = Group((*group.members, variable), (*group.negated, variable))
                break
        else:
            groups.append(Group((variable,)))
    return tuple(groups)
