"""Minimising the squared hinge loss: ½ Σ max(0, 1 − lead)².

A *lead* is how far a row's own class scores above one rival, and a (row, rival) pair is *active* while its
lead is below 1. If the rows are separable, all leads turn positive as the loss falls. If they are not, the
shortfalls 1 − lead settle on a rough witness: at the minimum they weigh the pairs so that every term balances.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs
from scipy.sparse import issparse

from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.search.steps import Steps, cost

_MEMORY = 12
"""The steps from which L-BFGS estimates the curvature."""
_LONGEST_STEP = 4.0
_NARROW = 6
"""With so few terms, a pass for each two of them is quicker than a product for each two classes."""


class Hinge:
    """The state of a fit. `matrix`, dense or sparse, has a row for each row of the table.

    Each class has a code, a corner of a regular simplex, and its score is `matrix @ weights @ code`. So K
    classes take K − 1 columns of weights, and two classes take one.
    """

    def __init__(self, matrix: Floats, labels: Ints, classes: int, weights: Floats | None = None) -> None:
        self.matrix, self.labels, self.codes = matrix, labels, class_codes(classes)
        self.rivals = (labels[:, None] + np.arange(1, classes)) % classes
        rows = np.arange(len(labels))[:, None]
        self._own, self._others = rows * classes + labels[:, None], rows * classes + self.rivals
        self.weights = np.zeros((matrix.shape[1], classes - 1)) if weights is None else weights
        self.leads = self._leads_of(self.weights)
        self._history: list[tuple[Floats, Floats, float]] = []

    @property
    def separated(self) -> bool:
        return bool(self.leads.min() > 0.05)

    @property
    def shortfalls(self) -> Floats:
        """By row and rival, in the order of `rivals`."""
        return np.asarray(np.maximum(1 - self.leads, 0))

    @property
    def loss(self) -> float:
        """The sum of the squared shortfalls."""
        return float(np.square(self.shortfalls).sum())

    def pulls(self, active: Bools | None = None) -> Floats:
        """For each row, the direction in which its shortfalls, or its `active` ones, pull the weights."""
        shortfalls = self.shortfalls if active is None else self.shortfalls * active
        by_class = np.empty(len(self.labels) * len(self.codes))
        by_class[self._others], by_class[self._own[:, 0]] = -shortfalls, shortfalls.sum(axis=1)
        return np.asarray(by_class.reshape(-1, len(self.codes)) @ self.codes)

    @property
    def gradient_cost(self) -> float:
        passes = 6 if issparse(self.matrix) else 2 if len(self.codes) == 2 else 3
        return 5 * cost() + cost(
            4 * self.matrix.size * self.weights.shape[1],
            passes * self.matrix.size + 25 * self.leads.size + 4 * _MEMORY * self.weights.size,
        )

    @property
    def newton_cost(self) -> float:
        return self._least_squares_cost(int(np.count_nonzero(self.leads < 1)))

    @property
    def newton_bytes(self) -> float:
        active = int(np.count_nonzero(self.leads < 1))
        return 32 * min(active, self.weights.size) ** 2 + 12 * active * self.matrix.size / len(self.labels)

    def descend(self, steps: int) -> Steps[None]:
        """Some steps of L-BFGS, each of which costs two products with the matrix."""
        gradient = self._gradient()
        for _ in range(steps):
            if self.separated:
                return
            yield self.gradient_cost
            direction = -self._times_inverse_curvature(gradient)
            step = self._move(direction) * direction
            before, gradient = gradient, self._gradient()
            if not (curvature := float(np.vdot(step, gradient - before))) > 0:
                return
            self._history = [*self._history[1 - _MEMORY :], (step, gradient - before, curvature)]

    def newton_step(self, damping: float) -> float:
        """Move towards the minimum for the pairs now active. Gives the share of the way that it went."""
        return self._move(self._least_squares(self.leads < 1, damping))

    def stubborn(self, active: Bools) -> Steps[Floats]:
        """A rough witness among these active pairs: shortfalls that a fit of just those pairs leaves.

        Fit the pairs by least squares, drop those that reach a lead of 1, and repeat. No pair comes back, so
        this ends far sooner than Newton's method does. But it may drop too many, and end with all zeros.
        """
        while True:
            yield self._least_squares_cost(count := int(np.count_nonzero(active)))
            shortfalls = 1 - self.leads - self._leads_of(self._least_squares(active, 1e-10))
            active = active & (shortfalls > 1e-4)
            if np.count_nonzero(active) in (0, count):
                return np.asarray(shortfalls * active)

    def _least_squares_cost(self, active: int) -> float:
        """The equations have an unknown for each weight or for each active pair, whichever are fewer."""
        size, length = min(active, self.weights.size), self.matrix.size / len(self.labels)
        gram = active * length * (self.matrix.shape[1] if active > size else active)
        return self.gradient_cost + cost(gram + size**3 / 2, 4 * size**2 + 2 * active * length)

    def _leads_of(self, weights: Floats) -> Floats:
        scores = ((self.matrix @ weights) @ self.codes.T).ravel()
        return np.asarray(scores[self._own] - scores[self._others])

    def _gradient(self) -> Floats:
        return np.asarray(-(self.pulls().T @ self.matrix).T)

    def _times_inverse_curvature(self, gradient: Floats) -> Floats:
        """The two-loop recursion of L-BFGS."""
        vector, shares = gradient.copy(), []
        for step, change, curvature in reversed(self._history):
            shares.append(np.vdot(step, vector) / curvature)
            vector -= shares[-1] * change
        if self._history:
            _, change, curvature = self._history[-1]
            vector *= curvature / np.vdot(change, change)
        else:
            vector *= min(1, self.matrix.shape[1] / len(self.labels))
        for step, change, curvature in self._history:
            vector += (shares.pop() - np.vdot(change, vector) / curvature) * step
        return vector

    def _least_squares(self, active: Bools, ridge: float) -> Floats:
        """The step that minimises the loss of just these pairs, plus `ridge` times its own squared length."""
        rows, places = np.nonzero(active)
        own, rivals = self.labels[rows], self.rivals[rows, places]
        part, gaps = self.matrix[rows], self.shortfalls[rows, places]
        if len(rows) <= self.weights.size:
            signs, gram = self.codes[own] - self.codes[rivals], as_array(part @ part.T)
            gram *= signs @ signs.T
            return np.asarray(part.T @ (signs * _solved(gram, gaps, ridge)[:, None]))
        width, columns = self.weights.shape
        gram = as_array(part.T @ part) if columns == 1 else _stacked_gram(part, own, rivals, self.codes)
        return _solved(gram, (self.matrix.T @ self.pulls(active)).T.ravel(), ridge).reshape(columns, width).T

    def _move(self, direction: Floats) -> float:
        """Go to the least loss along a line, where it is piecewise quadratic. Gives the step's length."""
        changes = self._leads_of(direction)
        near = np.minimum(changes, 0) * _LONGEST_STEP + self.leads < 1
        gaps, rates = 1 - self.leads[near], changes[near]
        low, high, length = 0.0, _LONGEST_STEP, 1.0
        for _ in range(30):
            counted = rates * (gaps > length * rates)
            best = counted @ gaps / curvature if (curvature := counted @ rates) > 0 else length
            low, high = (length, high) if best > length else (low, length)
            if abs(best - length) <= 1e-3 * length or high - low <= 1e-3 * length:
                break
            length = best if low < best < high else (low + high) / 2
        self.weights = self.weights + length * direction
        self.leads += length * changes
        return length


def class_codes(classes: int) -> Floats:
    """The corners of a regular simplex with sides of length 1, as rows: scaled Helmert contrasts."""
    sizes, ranks = np.arange(1, classes), np.arange(classes)[:, None]
    return np.asarray((sizes * (ranks == sizes) - (ranks < sizes)) / np.sqrt(2 * sizes * (sizes + 1)))


def as_array(matrix: Floats) -> Floats:
    return matrix.toarray() if issparse(matrix) else matrix  # type: ignore[attr-defined]


def _stacked_gram(part: Floats, own: Ints, rivals: Ints, codes: Floats) -> Floats:
    """The Gram matrix of the rows (codes[own] − codes[rivals]) ⊗ part.

    It is first summed with a block for each two classes, where a row adds to just four blocks.
    """
    width, (classes, columns) = part.shape[1], codes.shape
    pairs = np.minimum(own, rivals) * classes + np.maximum(own, rivals)
    blocks = np.zeros((classes * classes, width, width))
    if width <= _NARROW and not issparse(part):
        for i, j in np.ndindex(width, width):
            blocks[:, i, j] = -np.bincount(pairs, part[:, i] * part[:, j], len(blocks))
    else:
        order = np.argsort(pairs, kind="stable")
        kinds, starts = np.unique(pairs[order], return_index=True)
        for kind, rows in zip(kinds, np.split(order, starts[1:]), strict=True):
            blocks[kind] = -as_array((alike := part[rows]).T @ alike)
    blocks = blocks.reshape(classes, classes, -1)
    blocks = blocks + blocks.transpose(1, 0, 2)
    blocks[np.diag_indices(classes)] = -blocks.sum(axis=1)
    for _ in range(2):
        blocks = np.tensordot(codes, blocks, (0, 1))
    blocks = blocks.reshape(columns, columns, width, width)
    return blocks.transpose(0, 2, 1, 3).reshape(columns * width, columns * width)


def _solved(gram: Floats, target: Floats, ridge: float) -> Floats:
    """(gram + ridge · I)⁻¹ target. The ridge is raised to the level of the matrix's rounding error."""
    if not len(target):
        return target
    gram.flat[:: len(gram) + 1] += max(ridge, 1e-14 * gram.diagonal().sum() / len(gram) ** 0.5)
    factor, failed = dpotrf(gram.T, lower=1, overwrite_a=1, clean=0)
    return np.zeros(len(target)) if failed else np.asarray(dpotrs(factor, target, lower=1)[0])
