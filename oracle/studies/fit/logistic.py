"""Multinomial logistic regression with a ridge penalty, for all the folds of a cross-validation at once.

The folds differ only in the weights of the rows. So they share each product with the features, which is where
the time goes, and one run of L-BFGS minimises the sum of their objectives. A fold's objective is its mean log
loss plus penalty / 2 times the sum of its squared weights.
"""

from collections import deque

import numpy as np
from scipy.linalg import helmert

from oracle.base.arithmetic.integers import Floats
from oracle.base.limits import Budget
from oracle.studies.fit.sample import Centred

_INTERCEPT_PENALTY = 1e-6
"""Next to none, but it keeps the intercept finite for a class that a fold lacks."""

_MOST_STEPS = 300
_REMEMBERED_STEPS = 6
_MOST_HALVINGS = 40


class Fits:
    """A classifier for each fold. Each call of `minimise` starts from where the last one ended.

    Attributes:
        shares: the weight of each fold, class and row. A fold's add up to 1.
        weights: for each fold, contrast and feature; the intercept is last. Adding the same function to the
            scores of all K classes changes nothing, so K − 1 orthonormal contrasts between them are fitted.
        log_probabilities: for each fold, class and row, whether or not the fold gives that row any weight.
    """

    def __init__(
        self, values: Centred, counts: Floats, start: Floats | None = None, offsets: Floats | None = None
    ) -> None:
        """Start from some weights, or from the classes' shares.

        `offsets` are added to the scores throughout.
        """
        self._values, self._contrasts = values, helmert(counts.shape[1])
        self.shares = counts / counts.sum(axis=(1, 2), keepdims=True)
        self._row_shares = self.shares.sum(axis=1, keepdims=True)
        self._squares = values.mean_squares(self._row_shares.mean(axis=0)[0])
        self.weights = np.zeros((len(counts), len(self._contrasts), len(self._squares) + 1))
        if start is not None:
            self.weights[:] = start
        elif offsets is None:
            self.weights[:, :, -1] = np.log(self.shares.sum(axis=2) + 1e-4) @ self._contrasts.T
        self.log_probabilities = _normalised(self._scores(self.weights) + (0 if offsets is None else offsets))

    def class_weights(self) -> tuple[Floats, Floats]:
        """Return the first fold's weights, by feature and class, and its intercepts."""
        weights = self.weights[0].T @ self._contrasts
        return weights[:-1], weights[-1]

    def minimise(self, penalty: float, tolerance: float, budget: Budget) -> None:
        """Take steps until one would lower the objective by less than `tolerance` times its value."""
        penalties = np.append(np.full(len(self._squares), penalty), _INTERCEPT_PENALTY)
        history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_REMEMBERED_STEPS)
        value = self._objective(self.weights, self.log_probabilities, penalties)
        gradient, curvatures = self._gradient(penalties), self._curvatures(penalties)
        for _ in range(_MOST_STEPS):
            budget.check()
            direction = _direction(gradient, curvatures, history)
            slope = float(np.vdot(gradient, direction))
            if -slope <= tolerance * value:
                return
            before = self.weights
            value = self._advance(direction, value, slope, penalties)
            previous, gradient = gradient, self._gradient(penalties)
            step, change = self.weights - before, gradient - previous
            if (product := float(np.vdot(step, change))) <= 0:
                return  # the objective is convex, so only rounding error is left
            history.append((step, change, product))

    def _advance(self, direction: Floats, value: float, slope: float, penalties: Floats) -> float:
        """Halve the step until it lowers the objective enough (Armijo's rule). Gives the new value."""
        scores = self._scores(direction)
        for halvings in range(_MOST_HALVINGS):
            size = 0.5**halvings
            weights, logs = self.weights + size * direction, _normalised(self.log_probabilities + size * scores)
            if (lower := self._objective(weights, logs, penalties)) <= value + 1e-4 * size * slope:
                self.weights, self.log_probabilities = weights, logs
                return lower
        return value

    def _scores(self, weights: Floats) -> Floats:
        flat = weights.reshape(-1, weights.shape[2])
        values = self._values.times(flat[:, :-1].T).T + flat[:, -1:]
        return np.asarray(self._contrasts.T @ values.reshape(*weights.shape[:2], -1))

    def _objective(self, weights: Floats, log_probabilities: Floats, penalties: Floats) -> float:
        return float(np.vdot(weights * penalties, weights) / 2 - np.vdot(self.shares, log_probabilities))

    def _gradient(self, penalties: Floats) -> Floats:
        residuals = self._contrasts @ (self._row_shares * np.exp(self.log_probabilities) - self.shares)
        flat = residuals.reshape(-1, residuals.shape[2])
        sums = np.column_stack([self._values.transposed_times(flat.T).T, flat.sum(axis=1)])
        return np.asarray(sums.reshape(self.weights.shape) + penalties * self.weights)

    def _curvatures(self, penalties: Floats) -> Floats:
        """Roughly the Hessian's diagonal: as if every row were as uncertain as the average one."""
        probabilities = np.exp(self.log_probabilities)
        variances = self._contrasts**2 @ probabilities - (self._contrasts @ probabilities) ** 2
        mean = (variances * self._row_shares).sum(axis=2, keepdims=True)
        return np.asarray(mean * np.append(self._squares, 1) + penalties)


def _normalised(scores: Floats) -> Floats:
    """Scores for each fold, class and row, turned in place into log-probabilities."""
    scores -= scores.max(axis=1, keepdims=True)
    scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
    return scores


def _direction(gradient: Floats, curvatures: Floats, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    """L-BFGS's two loops. Each entry of the history is a step, the gradient's change, and their product."""
    direction, amounts = -gradient, []
    for step, change, product in reversed(history):
        amounts.append(np.vdot(step, direction) / product)
        direction -= amounts[-1] * change
    direction /= curvatures
    if history:
        _, change, product = history[-1]
        direction *= product / np.vdot(change, change / curvatures)
    for step, change, product in history:
        direction += (amounts.pop() - np.vdot(change, direction) / product) * step
    return direction
