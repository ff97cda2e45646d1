"""The probability tables of a classifier whose interactions form a forest: naive Bayes and TAN.

Leaves first, each variable's table is its local function less the message that it sends its parent.
The messages cancel in the product, so however they are rounded the tables multiply out to the classifier.
"""

from collections import defaultdict

import numpy as np

from oracle.answers.classifiers.blocks import axis_basis, orders
from oracle.answers.classifiers.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.answers.classifiers.numbers import Reals, as_decimals, exact_decimals, log_sum_exp
from oracle.base.errors import ProofError


def probability_tables(model: LogLinearClassifier) -> tuple[ProbabilityTable, ...]:
    """One table for each variable. Each tree is rooted at its first variable."""
    with exact_decimals():
        singles, pairs = _local_functions(model)
        parents = _parents(len(singles), pairs)
        logs: dict[int, Reals] = {}
        leftover = model.parameters[:, 0]
        for child, parent in reversed(parents.items()):
            local = singles[child][:, None, :] + (0 if parent is None else pairs[parent][child])
            message = log_sum_exp(local.astype(float))
            message = as_decimals(message) if model.high_precision else message
            logs[child] = local - message[:, :, None]
            if parent is None:
                leftover = leftover + message[:, 0]
            else:
                singles[parent] = singles[parent] + message
        if logs:
            logs[0] = logs[0] + leftover[:, None, None]
    return tuple(ProbabilityTable(parents[variable], logs[variable]) for variable in range(len(singles)))


def _local_functions(model: LogLinearClassifier) -> tuple[list[Reals], dict[int, dict[int, Reals]]]:
    """The log-probability's parts: [variable][class, value], and [first][second][class, value, value]."""
    space, kind = model.space, model.parameters.dtype
    sizes = (2,) * len(space.variables) if space.grouped else space.sizes
    singles = [np.zeros((len(model.classes), size), kind) for size in sizes]
    pairs: dict[int, dict[int, Reals]] = defaultdict(dict)
    for term, column in zip(model.terms[1:], model.parameters.T[1:], strict=True):
        if len(term) > (1 if space.grouped else 2):
            raise ProofError("a classifier of this order has no probability tables")
        if space.groups is not None:
            group = space.groups[term[0]]
            negated = set(group.negated)
            for member in group.members:
                singles[member][:, int(member not in negated)] += column
            continue
        shapes = {
            axis: axis_basis(space, axis, 1)[:, j].astype(kind) for axis, j in orders(space, term).items()
        }
        first, second = min(shapes), max(shapes)
        if first == second:
            singles[first] += column[:, None] * shapes[first]
        else:
            joint = pairs[first].get(second, 0) + column[:, None, None] * np.outer(
                shapes[first], shapes[second]
            )
            pairs[first][second], pairs[second][first] = joint, joint.mT
    return singles, pairs


def _parents(count: int, pairs: dict[int, dict[int, Reals]]) -> dict[int, int | None]:
    """Each variable's parent, parents before their children."""
    parents: dict[int, int | None] = {}
    for root in range(count):
        frontier: list[tuple[int, int | None]] = [] if root in parents else [(root, None)]
        for child, parent in frontier:
            if child in parents:
                raise ProofError("the classifier's pairs form a cycle, so it has no probability tables")
            parents[child] = parent
            frontier += [(other, child) for other in sorted(pairs[child]) if other != parent]
    return parents
