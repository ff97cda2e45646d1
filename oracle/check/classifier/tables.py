"""Probability tables as a classifier in their own right, multiplied out in exact arithmetic.

Floats are exact decimals too. The logarithm of the tables' product is a sum of coefficients on the constant,
the indicator of each level, and the products of a variable's indicators with its parent's.
"""

import math
from collections import defaultdict
from decimal import Decimal
from itertools import combinations
from typing import TypeAlias

import numpy as np

from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import PLAIN_TOLERANCE, exact_decimals
from oracle.base.errors import ProofError
from oracle.concepts.terms import Term

Coefficients: TypeAlias = dict[Term, Decimal]
"""Of one class's log-probability, on the 0/1 indicators of the single variables."""


def check_distributions(model: LogLinearClassifier, tolerance: float) -> None:
    """The tables must be those of a forest along the classifier's own pairs, and every row must sum to 1."""
    space, sizes = model.space, model.space.ungrouped.sizes
    if len(model.tables) != len(sizes) or model.order > (1 if space.grouped else 2):
        raise ProofError("a classifier of this order and size cannot have these probability tables")
    pairs = {frozenset(space.axes_of(term)) for term in model.terms} if model.order == 2 else set()
    rooted: set[int | None] = {None}
    for variable, table in enumerate(model.tables):
        if table.parent is not None and (table.parent == variable or {variable, table.parent} not in pairs):
            raise ProofError("a probability table has a parent that the classifier does not join it to")
        shape = (len(model.classes), 1 if table.parent is None else sizes[table.parent], sizes[variable])
        if table.log_probabilities.shape != shape or table.log_probabilities.dtype != model.parameters.dtype:
            raise ProofError("a probability table has the wrong shape, or the wrong kind of number")
        for row in table.log_probabilities.astype(float).reshape(-1, shape[-1]).tolist():
            if (
                not all(-math.inf < log < 1 for log in row)
                or abs(math.fsum(map(math.exp, row)) - 1) > tolerance
            ):
                raise ProofError("a row of a probability table is not a positive distribution")
    for start in range(len(sizes)):
        path: set[int] = set()
        ancestor: int | None = start
        while ancestor is not None and ancestor not in rooted:
            if ancestor in path:
                raise ProofError("the parents of the probability tables form a cycle")
            path.add(ancestor)
            ancestor = model.tables[ancestor].parent
        rooted |= path


def multiplied_out(model: LogLinearClassifier) -> list[Coefficients]:
    """For each class, the logarithm of the product of its tables."""
    factors = model.space.ungrouped.factors_by_axis
    found: list[Coefficients] = [defaultdict(Decimal) for _ in model.classes]
    with exact_decimals():
        for table, own in zip(model.tables, factors, strict=True):
            parents = () if table.parent is None else factors[table.parent]
            for sums, logs in zip(found, table.log_probabilities.tolist(), strict=True):
                first, *others = ([Decimal(log) for log in row] for row in logs)
                sums[()] += first[0]
                for value, factor in enumerate(own, 1):
                    sums[factor,] += first[value] - first[0]
                for parent, row in zip(parents, others, strict=True):
                    sums[parent,] += row[0] - first[0]
                    for value, factor in enumerate(own, 1):
                        joint = (row[value] - row[0]) - (first[value] - first[0])
                        sums[min(parent, factor), max(parent, factor)] += joint
    return found


def distance_from_parameters(model: LogLinearClassifier, tables: list[Coefficients]) -> float:
    """No log-probability that the tables give is further than this from the one that the parameters give."""
    space, distances = model.space, []
    with exact_decimals():
        for own, parameters in zip(tables, model.parameters.tolist(), strict=True):
            left = defaultdict(Decimal, own)
            for term, parameter in zip(model.terms, map(Decimal, parameters), strict=True):
                if space.groups is not None and term:
                    group = space.groups[term[0]]
                    left[()] -= parameter * len(group.negated)
                    for member in group.members:
                        left[member,] -= parameter
                    for member in group.negated:
                        left[member,] += 2 * parameter
                elif space.boolean:  # a product of 2x − 1
                    for size in range(len(term) + 1):
                        for part in combinations(term, size):
                            left[part] -= parameter * 2**size * (-1) ** (len(term) - size)
                else:
                    left[term] -= parameter
            distances.append(sum(map(abs, left.values())))
    return math.nextafter(float(max(distances)), math.inf) if any(distances) else 0.0


def plain_rounding(model: LogLinearClassifier) -> float:
    """How far a log-probability may be from the one that the saved `priors` and `probabilities` give.

    With decimals it is 0: then the logarithms alone are claimed to decide.
    """
    if model.high_precision:
        return 0.0
    arrays = [model.log_priors, *(table.log_probabilities for table in model.tables)]
    return PLAIN_TOLERANCE * sum(1 - float(np.min(logs)) for logs in arrays)
