"""Rows in which each variable is true as often as given frequencies say.

Equal rows are held as one block with a count. Each variable splits at most one block of each class, so there
are few distinct rows.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from oracle.base.limits import Budget
from oracle.studies.teach.frequencies import Frequencies
from oracle.studies.teach.linear import Threshold

RowCounts: TypeAlias = Counter[tuple[int, int]]
"""How many rows there are of each label and point. Bit i of a point is variable i."""


def noise_free_rows(rule: Threshold, wanted: Frequencies, budget: Budget) -> RowCounts | None:
    """Rows that the rule labels rightly, or None if the greedy packing finds none.

    Negatives start from the lowest point and gain weight; positives start from the highest and lose it.
    """
    highest = rule.negated ^ ((1 << len(rule.weights)) - 1)
    lacking = [wanted.rows - count for count in wanted.positive]
    rows: RowCounts = Counter()
    for label, start, flips, room in (
        (0, rule.negated, wanted.negative, rule.quota - 1),
        (1, highest, lacking, rule.spare),
    ):
        if (blocks := _pack(rule.weights, flips, wanted.rows, room, budget)) is None:
            return None
        for _, flipped, count in blocks:
            rows[label, start ^ flipped] += count
    return rows


def _pack(
    weights: Sequence[int], flips: Sequence[int], rows: int, room: int, budget: Budget
) -> list[tuple[int, int, int]] | None:
    """Blocks of (load, flipped variables, rows). Each variable, heaviest first, takes the lightest rows."""
    blocks = [(0, 0, rows)]
    for variable in sorted(range(len(weights)), key=lambda i: -weights[i]):
        budget.check()
        left, packed = flips[variable], []
        for load, flipped, count in blocks:
            if taken := min(left, count):
                packed.append((load + weights[variable], flipped | 1 << variable, taken))
            if taken < count:
                packed.append((load, flipped, count - taken))
            left -= taken
        blocks = sorted(packed)
        if blocks[-1][0] > room:
            return None
    return blocks


def nested_rows(rule: Threshold, wanted: Frequencies) -> RowCounts:
    """Row r of a class has each variable that is true in more than r of them, whatever the rule says of it."""
    rows: RowCounts = Counter()
    for label, counts in enumerate((wanted.negative, wanted.positive)):
        steps = sorted({0, *counts, wanted.rows})
        for low, high in pairwise(steps):
            rows[label, rule.negated ^ sum(1 << i for i, count in enumerate(counts) if count > low)] = (
                high - low
            )
    return rows
