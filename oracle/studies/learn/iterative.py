"""Maximum likelihood above order 1, by Newton's method on the whole space.

The likelihood is greatest where the model and the data agree on the mean of every term. Those means are one
transform along the axes, so the matrix of every term at every point is never built.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from oracle.answers.classifiers.blocks import axis_basis, log_cell_sizes, log_irrelevant, orders
from oracle.answers.classifiers.numbers import log_softmax, log_sum_exp
from oracle.base.arithmetic.integers import Bools, Floats
from oracle.base.arithmetic.transforms import merge_axes
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.concepts.space import Space
from oracle.concepts.terms import Terms
from oracle.studies.learn.fitted import FittedLogLinear, Margin, log_shares
from oracle.studies.learn.newton import TOLERANCE, GridFunctions, Hessian, maximise_likelihood
from oracle.studies.learn.result import Convergence
from oracle.studies.learn.sample import Sample

MOST_CELLS = 1 << 24
_DIRECT_TERMS = 1200


def fit_log_linear(
    sample: Sample, order: int, smoothing: Fraction, budget: Budget
) -> tuple[FittedLogLinear, Convergence]:
    """Fit a model of some order. At the time limit this returns the fit so far, reported as not converged."""
    space = sample.space
    order = min(order, len(space.variables))
    _reserve(sample, order, budget)
    terms = Terms(space.terms_up_to(order))
    bases = _Bases.of(space, terms)
    shares = _shares(sample, order, smoothing, bases.log_sizes)
    margins = tuple(_margins_with_zeros(space, shares > 0, order, budget))
    weights, steps, gaps = np.zeros((len(shares), len(terms))), [0] * len(shares), [math.inf] * len(shares)

    def advance(index: int, part: Budget) -> None:
        start, own = np.where(_possible(space, margins, index), bases.log_sizes, -np.inf), weights[index]
        change, taken, gaps[index] = maximise_likelihood(
            bases.basis, shares[index], start + bases.basis.values(own), part
        )
        own += change
        own[0] -= log_sum_exp(start + bases.basis.values(own)) + log_irrelevant(space)
        steps[index] += taken

    # Each class gets a part of the time, and those that it cut short get what the others leave.
    unfinished = []
    for index in range(len(shares)):
        advance(index, part := budget.share(1 / (len(shares) - index)))
        if gaps[index] > TOLERANCE and not part.remaining:
            unfinished.append(index)
    for index in unfinished:
        if budget.remaining:
            advance(index, budget)
    parameters = [bases.to_classifier.values(own)[bases.basis.places] for own in weights]
    log_priors = log_shares(sample.class_counts)
    model = FittedLogLinear(space, sample.classes, log_priors, terms, np.array(parameters), margins=margins)
    return model, Convergence(max(gaps) <= TOLERANCE, max(steps), max(gaps))


def _reserve(sample: Sample, order: int, budget: Budget) -> None:
    sizes = sample.space.sizes
    if (cells := math.prod(sizes)) > MOST_CELLS:
        raise LimitError(
            f"the space is too large to fit order {order}: that sums over all its 10^{math.log10(cells):.1f} "
            f"points, and the limit is {MOST_CELLS:,}; use order 1 or fewer columns"
        )
    arrays = 8 * cells * (10 + 2 * len(sample.classes)) + 48 * sum(size**2 for size in sizes)
    budget.reserve(arrays + 400 * sample.space.count_terms(order), f"fitting order {order}")
    budget.expect(20 * sum(len(column.levels) ** 3 for column in sample.space.columns or ()))  # `_Bases.of`


@dataclass(frozen=True, slots=True)
class _Bases:
    """Newton's method works in a `basis` that is orthonormal under the uniform distribution.

    `to_classifier` turns its weights into those of the classifier's terms. `log_sizes` says how many points
    each cell stands for.
    """

    basis: GridFunctions
    to_classifier: GridFunctions
    log_sizes: Floats

    @classmethod
    def of(cls, space: Space, terms: Terms) -> "_Bases":
        bases, changes = [], []
        for axis in range(len(space.sizes)):
            plain = axis_basis(space, axis, terms.degree).astype(float)
            logs = log_cell_sizes(space, [axis]) + np.zeros(len(plain))
            triangle = np.linalg.qr(plain * np.exp(log_softmax(logs) / 2)[:, None]).R
            changes.append(np.linalg.inv(triangle * np.sign(triangle.diagonal())[:, None]))
            bases.append(plain @ changes[-1])
        strides = np.cumprod([1] + [len(change) for change in changes])
        places = np.array([sum(strides[a] * j for a, j in orders(space, term).items()) for term in terms], int)
        direct = not space.grouped and len(terms) <= _DIRECT_TERMS
        return cls(
            GridFunctions(merge_axes(bases), places, Hessian.of(bases, places) if direct else None),
            GridFunctions(merge_axes(changes), places),
            np.broadcast_to(log_cell_sizes(space, range(len(bases))), math.prod(space.sizes)),
        )


def _shares(sample: Sample, order: int, smoothing: Fraction, log_sizes: Floats) -> Floats:
    """Each class's distribution over the cells.

    Smoothing adds rows spread evenly over the space, as many as give each cell of the largest table of
    `order` variables that much. A class without rows is uniform.
    """
    space, counts = sample.space, sample.counts
    sizes = sorted(space.ungrouped.sizes)
    added = smoothing * math.prod(sizes[len(sizes) - order :])
    uniform = np.exp(log_softmax(log_sizes))
    shares = np.empty((len(counts), len(uniform)))
    for index, total in enumerate(sample.class_counts.tolist()):
        own = np.asarray(sample.summable[index] / np.array(total or 1, sample.class_counts.dtype), float)
        if sample.points is not None:
            strides = np.cumprod([1, *space.sizes])[:-1]
            own = np.bincount(sample.points @ strides, own, len(uniform))
        blend = float(added / (total + added)) if total else 1.0
        shares[index] = (1 - blend) * own + blend * uniform
    return shares


def _margins_with_zeros(space: Space, seen: Bools, order: int, budget: Budget) -> Iterator[Margin]:
    """The tables of `order` variables that have an empty cell, where the fitted probability is exactly 0."""
    if space.grouped or seen.all():
        return
    n = len(space.sizes)
    cube = seen.reshape(len(seen), *space.sizes[::-1])

    def project(table: Bools, axes: tuple[int, ...], rest: int) -> Iterator[Margin]:
        """`table` has a dimension for the class, each of `axes`, and each axis below `rest`, highest first."""
        budget.check()
        if table.all():
            return
        if len(axes) == order:
            margin = np.asarray(table.reshape(*table.shape[: 1 + order], -1).any(axis=-1))
            yield from [] if margin.all() else [Margin(axes, margin)]
            return
        yield from project(table, (*axes, rest - 1), rest - 1)
        if len(axes) + rest > order:
            yield from project(np.asarray(table.any(axis=1 + len(axes))), axes, rest - 1)

    yield from project(cube, (), n)


def _possible(space: Space, margins: tuple[Margin, ...], index: int) -> Bools:
    """The cells at which one class has seen every margin."""
    possible = np.ones(space.sizes[::-1], bool)
    for margin in margins:
        shape = [size if axis in margin.axes else 1 for axis, size in enumerate(space.sizes)]
        possible &= margin.seen[index].reshape(shape[::-1])
    return possible.ravel()
