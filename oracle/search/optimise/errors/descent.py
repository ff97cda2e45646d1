"""A classifier with few errors, found in floating point: the upper bound that the exact search starts from.

Logistic regression comes first. Its loss is then bent, step by step, towards the count of errors, so that
rows far on the wrong side stop mattering. Last, the count itself is minimised along one line after another.
"""

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.limits import Budget

_STAGES = ((0.0, 1e-2), (0.3, 1e-2), (0.6, 1e-2), (1.0, 1e-2), (1.0, 1e-3), (1.0, 1e-4), (1.0, 1e-5))
"""The exponent q of the loss (1 − p^q) / q, which is −log p at 0; and the penalty on the weights."""


class Descent:
    """Row r has the `features[r]`, the class `labels[r]`, and occurs `counts[r]` times.

    Weights have a column for each class. Nothing here raises `LimitError`: time running out ends the work.
    """

    def __init__(self, features: Floats, labels: Ints, counts: Floats, classes: int) -> None:
        self.features, self.counts = features, counts
        self._own = labels[:, None] == np.arange(classes)
        self._whitening = _whitening(features)
        self._random = np.random.default_rng(0)

    def errors(self, weights: Floats) -> float:
        return float(self.counts[(self._leads(weights) <= 1e-9 * np.abs(weights).max()).any(axis=0)].sum())

    def fitted(self, budget: Budget) -> Floats:
        from scipy.optimize import minimize

        def stop_in_time(_: Floats) -> None:
            if not budget.remaining:
                raise StopIteration

        white, found = np.zeros(self._whitening.shape[1] * self._own.shape[1]), []
        for stage in _STAGES:
            options = {"maxiter": 60}
            white = minimize(
                self._loss, white, stage, "L-BFGS-B", True, callback=stop_in_time, options=options
            ).x
            found.append(self._unwhitened(white))
            if not budget.remaining:
                break
        return min(found, key=self.errors)

    def polished(self, weights: Floats, patience: int, budget: Budget) -> Floats:
        """Stops after `patience` lines in a row have brought no gain. A move that ties is taken too."""
        errors, idle = self.errors(weights), 0
        while errors and idle < patience and budget.remaining:
            direction = np.zeros_like(weights)
            column = self._random.integers(weights.shape[1])
            if idle % 2:
                direction[:, column] = self._whitening @ self._random.normal(size=self._whitening.shape[1])
            else:
                direction[self._random.integers(len(weights), size=2), column] = self._random.choice([-1, 1], 2)
            moved = weights + self._best_step(weights, direction) * direction
            after = self.errors(moved)
            idle = 0 if after < errors else idle + 1
            if after <= errors:
                weights, errors = moved / (np.abs(moved).max() or 1), after
        return weights

    def _unwhitened(self, white: Floats) -> Floats:
        return np.asarray(self._whitening @ white.reshape(-1, self._own.shape[1]))

    def _loss(self, white: Floats, exponent: float, penalty: float) -> tuple[float, Floats]:
        scores = self._unwhitened(white).T @ self.features.T
        scores -= scores.max(axis=0)
        chances = np.exp(scores)
        sums = chances.sum(axis=0)
        log_own = (scores * self._own.T).sum(axis=0) - np.log(sums)
        pull = np.exp(exponent * log_own)
        loss = self.counts @ ((1 - pull) / exponent if exponent else -log_own)
        slopes = (chances / sums - self._own.T) * (pull * self.counts)
        gradient = (slopes @ self.features @ self._whitening).T.ravel()
        return float(loss + penalty * white @ white), gradient + 2 * penalty * white

    def _leads(self, weights: Floats) -> Floats:
        """By how much each row's class (columns) beats each of its rivals (rows)."""
        scores = self.features @ weights
        return np.asarray(scores[self._own] - scores[~self._own].reshape(len(scores), -1).T)

    def _best_step(self, weights: Floats, direction: Floats) -> float:
        """Along a line each row is right on one interval. Find the point that the most intervals cover."""
        leads, slopes = self._leads(weights), self._leads(direction)
        crossings = -leads / np.where(slopes, slopes, 1)
        starts = np.where(slopes > 0, crossings, -np.inf).max(axis=0)
        ends = np.where(slopes < 0, crossings, np.inf).min(axis=0)
        possible = (starts < ends) & ((slopes != 0) | (leads > 0)).all(axis=0)
        events = np.concatenate([starts[possible], ends[possible]])
        finite = np.isfinite(events)
        if not finite.any():
            return 0.0
        changes = np.concatenate([self.counts[possible], -self.counts[possible]])[finite]
        order = np.argsort(events[finite])
        inner = events[finite][order]
        edges = np.concatenate([inner[:1] - 1, inner, inner[-1:] + 1])
        covered = np.where(np.diff(edges) > 1e-7, np.append(0, changes[order].cumsum()), -np.inf)
        best = int(covered.argmax())
        return float(edges[best] + edges[best + 1]) / 2


def whitening_cost(features: Floats) -> int:
    """The operations that making a `Descent` takes, in one step that cannot be interrupted."""
    side = min(features.shape)
    return int(20 * side**3 + 2 * features.size * side)


def _whitening(features: Floats) -> Floats:
    """Directions in which the features are orthonormal, from the smaller of their two Gram matrices."""
    rows, width = features.shape
    tall = features if rows >= width else features.T
    variances, directions = np.linalg.eigh(tall.T @ tall / rows)
    kept = variances > 1e-12 * variances.max()
    scaled = directions[:, kept] / np.sqrt(variances[kept])
    return np.asarray(scaled if rows >= width else tall @ scaled / np.sqrt(rows * variances[kept]))
