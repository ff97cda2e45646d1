"""Order-k association classifiers (Jaeger 2003, Definition 2.3). Order 1 is naive Bayes.

Where the interactions form a forest, as in naive Bayes and TAN, the classifier also has probability tables.

Leaves first, each variable's table is its local function less the message that it sends its parent.
The messages cancel in the product, so however they are rounded the tables multiply out to the classifier.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np

from oracle.answers.classifiers.base import Classifier, free_parameters, row_blocks
from oracle.answers.classifiers.blocks import cube_values, orders
from oracle.answers.classifiers.numbers import Reals, as_decimals, exact_decimals, log_sum_exp
from oracle.base.arithmetic.integers import Floats
from oracle.base.arithmetic.sparse import Points, SparseValues
from oracle.base.errors import ProofError
from oracle.concepts.terms import Terms
from oracle.concepts.truth_table import pack_points


@dataclass(frozen=True, eq=False, slots=True)
class ProbabilityTable:
    """`log_probabilities[c, u, v]` is log P(variable = v | class c, parent = u).

    `parent` is another variable's index; without one, u is always 0.
    """

    parent: int | None
    log_probabilities: Reals

    @property
    def probabilities(self) -> Floats:
        return np.asarray(np.exp(self.log_probabilities.astype(float)))


@dataclass(frozen=True, eq=False)
class LogLinearClassifier(Classifier):
    """log P(x | class c) = Σ_j parameters[c, j] · terms[j](x). The first term is empty: the normaliser.

    Boolean variables enter as 2x − 1, as in Jaeger (2003), whose κ and λ are the rows of `parameters`.
    Level indicators and counts enter as they do in a polynomial. A naive or tree-augmented Bayes
    classifier also has `tables`, one for each variable.
    """

    terms: Terms
    parameters: Reals
    tables: tuple[ProbabilityTable, ...] = ()

    @property
    def order(self) -> int:
        return self.terms.degree

    @property
    def parameter_count(self) -> int:
        if self.tables:
            shapes = [table.log_probabilities.shape for table in self.tables]
            each = sum(parents * (values - 1) for _, parents, values in shapes)
        else:
            each = self.space.ungrouped.count_terms(self.order) - 1
        return free_parameters(len(self.classes), each)

    def on_cube(self) -> Floats:
        """log P(x | class) in float64 at every point of a Boolean space: a row per class."""
        return cube_values(len(self.space.variables), self.terms, self.parameters.astype(float, copy=False))

    def _log_likelihoods(self, points: Points) -> Reals:
        if isinstance(points, SparseValues):
            return self._of_sparse_rows(points)
        if self.space.boolean:
            listable = self.space.listable and not self.high_precision
            if listable and (len(points) + 500) * len(self.terms) > 8 << len(self.space.variables):
                return np.asarray(self.on_cube()[:, pack_points(points)].T)
            points = 2 * points - 1
        design = self.space.design(points, self.terms)
        return np.asarray(design.astype(self.parameters.dtype) @ self.parameters.T)

    def _of_sparse_rows(self, points: SparseValues) -> Reals:
        """A block of rows at a time, and in each only the terms whose columns all have an entry there."""
        axes = [self.space.axes_of(term) for term in self.terms]
        terms, logs = list(self.terms), []
        for block in row_blocks(points, len(terms)):
            present = set(block.columns.tolist())
            used = [j for j, own in enumerate(axes) if present.issuperset(own)]
            design = self.space.design(block, [terms[j] for j in used])
            logs.append(design.astype(self.parameters.dtype) @ self.parameters[:, used].T)
        return np.concatenate(logs)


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
        # For each axis, the values at which its factor is not 0, with the factor's sign there.
        shapes = {axis: {0: -1, 1: 1} if space.boolean else {j: 1} for axis, j in orders(space, term).items()}
        first, second = min(shapes), max(shapes)
        if first != second and second not in pairs[first]:
            pairs[first][second] = np.zeros((len(column), sizes[first], sizes[second]), kind)
            pairs[second][first] = pairs[first][second].mT
        local: Reals = singles[first] if first == second else pairs[first][second]
        for values in product(*shapes.values()):
            sign = math.prod(shape[value] for shape, value in zip(shapes.values(), values, strict=True))
            np.moveaxis(local, 0, -1)[values] += sign * column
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
