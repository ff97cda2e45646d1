"""The data set that holds each point of a wide formula once, without listing the points.

Points are counted by how many members of each group of interchangeable variables are true: in groups of m
members, Π C(m, c) points share the counts c.
"""

import math
from functools import reduce

import numpy as np

from oracle.base.arithmetic.integers import Ints, binomials
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.concepts.formula import Formula
from oracle.concepts.space import BOOLEAN_CLASSES, Space
from oracle.concepts.wide.diagram import diagram_of, within_capacity
from oracle.concepts.wide.listing import examples, grid_cells, on_grid
from oracle.concepts.wide.network import network_of
from oracle.search.wide.groups import merged_groups
from oracle.studies.learn.result import DataKind
from oracle.studies.learn.sample import Sample, kind_of

_FEW_CELLS = 1 << 18
_MOST_CELLS = 1 << 22


def sample_of_formula(concept: Formula, budget: Budget) -> tuple[Sample, DataKind]:
    """Each labelled point once."""
    network, n = network_of(concept, budget), len(concept.variables)
    if (listed := examples(network, budget)) is not None:
        return _sample_of_examples(concept.space, *listed)
    groups = network.groups
    if grid_cells(groups) > _FEW_CELLS:
        with within_capacity():
            groups = merged_groups(diagram_of(network, budget), groups, budget)
    if (cells := grid_cells(groups)) > _MOST_CELLS:
        raise LimitError(
            f"the 2^{n} points are too many to count: groups of interchangeable variables leave "
            f"10^{math.log10(cells):.1f} cases, and the limit is {_MOST_CELLS:,}"
        )
    budget.reserve(3 * cells * (40 + n / 7), "counting the points of each class")
    present, members = on_grid(network, groups, budget), [len(group.members) for group in groups]
    irrelevant = np.array([1 << (n - sum(members))], object)
    arrangements = (np.fromiter(binomials(m), object) for m in members)
    sizes = reduce(lambda fast, slow: np.multiply.outer(slow, fast).ravel(), arrangements, irrelevant)
    space = Space(concept.variables, groups=groups)
    return Sample(space, BOOLEAN_CLASSES, np.where(present, sizes, 0)), kind_of(present)


def _sample_of_examples(space: Space, negative: Ints, positive: Ints) -> tuple[Sample, DataKind]:
    points, places = np.unique(np.concatenate([negative, positive]), axis=0, return_inverse=True)
    counts = np.zeros((2, len(points)), np.int64)
    counts[np.repeat([0, 1], [len(negative), len(positive)]), places] = 1
    kind = DataKind.NOISY if counts.all(axis=0).any() else DataKind.NOISE_FREE
    return Sample(space, BOOLEAN_CLASSES, counts, points), kind
