"""Find the separator of widest margin: the least Σ weight² on standardised columns, with every lead at least 1.

A *lead* is how far a row's own class scores above one rival. The dual problem has a multiplier for each pair of
a row and a rival, and most are 0. So it is solved on a working set of pairs, to which those that fall short are
added. All of this is in floating point.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.search.predictor.kernel import Kernel, KernelSum
from oracle.search.steps import cost

_BATCH = 250
"""A round adds up to this many pairs, or half as many as it has if that is more."""
_MOST_ROUNDS, _MOST_STEPS = 80, 60
_MOST_ENTRIES = 3
"""A pair with a long lead is dropped, unless it has been added this often. So the rounds cannot cycle."""
_NEAR_ENOUGH = 0.9
_RIDGE = 1e-12
"""Keeps the multipliers finite where the rows cannot be separated."""
_FIRST_SCAN = 2000


class Effort:
    """Limits work by its estimated cost in seconds, so that it stops at the same step in every run."""

    def __init__(self, seconds: float, budget: Budget) -> None:
        self.left, self.budget = seconds, budget

    def spend(self, seconds: float) -> None:
        """Call before a step. Raises `LimitError` if there is no effort or no time left for it."""
        if seconds > self.budget.remaining:
            raise self.budget.too_slow()
        if seconds > self.left:
            raise LimitError("the table is too large for that to be quick")
        self.left -= seconds


@dataclass(frozen=True)
class Margin(KernelSum):
    """The widest separator. Where it does not separate the rows, it is a least-squares compromise.

    `pairs` are those that hold it in place, each as row × classes + rival.
    """

    pairs: Ints
    separates: bool


def widest_margin(
    kernel: Kernel, labels: Ints, classes: int, effort: Effort, like: Margin | None = None, exact: bool = True
) -> Margin:
    """Fit the rows whose label is not −1, starting from the pairs of a fit that is thought to be `like` it.

    If the fit must be `exact`, it stops at the first sign that it cannot be.
    """
    rows = np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))
    pairs = rows[:_BATCH] * classes + (labels[rows[:_BATCH]] + 1) % classes
    if like is not None:
        own = labels[like.pairs // classes]
        usable = like.pairs[(own >= 0) & (own != like.pairs % classes)]
        pairs = usable if len(usable) else pairs
    entries: Counter[int] = Counter()
    for _ in range(_MOST_ROUNDS):
        margin = _on_pairs(kernel, labels, classes, pairs, effort)
        if exact and not margin.separates:
            return margin
        added = _falling_short(margin, rows, labels, pairs, effort)
        if not len(added):
            return margin
        entries.update(added.tolist())
        lasting = [pair for pair, times in entries.items() if times >= _MOST_ENTRIES]
        pairs = np.unique(np.concatenate([margin.pairs, added, np.array(lasting, np.int64)]))
    return Margin(kernel, margin.anchors, margin.weights, margin.pairs, separates=False)


def leads(scores: Floats, labels: Ints) -> Floats:
    """How far each row's own class scores above each other class. Against itself the lead is infinite."""
    own = np.arange(len(labels)), labels
    ahead = scores[own][:, None] - scores
    ahead[own] = np.inf
    return np.asarray(ahead)


def _on_pairs(kernel: Kernel, labels: Ints, classes: int, pairs: Ints, effort: Effort) -> Margin:
    effort.budget.reserve(40 * len(pairs) ** 2, "the widest margin")
    effort.spend(cost(2 * len(pairs) ** 2 * (len(kernel.factors) + classes), 8 * len(pairs) ** 2))
    rows, rivals = np.divmod(pairs, classes)
    signs = np.subtract(
        labels[rows, None] == np.arange(classes), rivals[:, None] == np.arange(classes), dtype=float
    )
    gram = kernel.between(rows, rows) * (signs @ signs.T)
    lengths = np.sqrt(gram.diagonal())
    gram /= np.outer(lengths, lengths)
    scaled = _multipliers(gram, 1 / lengths, effort)
    reached = gram @ scaled * lengths
    anchors, places = np.unique(rows, return_inverse=True)
    weights = np.zeros((len(anchors), classes))
    np.add.at(weights, places, signs * (scaled / lengths)[:, None])
    return Margin(kernel, anchors, weights, pairs[reached < 1.2], bool(reached.min() > 0.5))


def _falling_short(margin: Margin, rows: Ints, labels: Ints, held: Ints, effort: Effort) -> Ints:
    """New pairs with too small a lead, the worst first. A tall table is scanned only until there are enough."""
    classes, most = margin.weights.shape[1], max(_BATCH, len(margin.pairs) // 2)
    width = len(margin.kernel.factors)
    anchors = len(margin.anchors) if margin.kernel.degree > 1 else classes
    found, shortfalls, start = np.zeros(0, np.int64), np.zeros(0), 0
    while start < len(rows) and len(found) < most // 4:
        some = rows[start : 2 * start + _FIRST_SCAN]
        effort.spend(
            len(some) * (cost(2 * anchors * (width + classes), 4 * (anchors + width + classes)) - cost())
        )
        ahead = leads(margin.scores(some), labels[some])
        places, rivals = np.nonzero(ahead < _NEAR_ENOUGH)
        new = ~np.isin(keys := some[places] * classes + rivals, held)
        found, shortfalls = np.append(found, keys[new]), np.append(shortfalls, ahead[places, rivals][new])
        start += len(some)
    found = found[np.argsort(shortfalls, kind="stable")]
    worst_of_row = np.sort(np.unique(found // classes, return_index=True)[1])
    return np.concatenate([found[worst_of_row], np.delete(found, worst_of_row)])[:most]


def _multipliers(gram: Floats, targets: Floats, effort: Effort) -> Floats:
    """The a ≥ 0 that minimises ½ a·gram·a − targets·a, by Mehrotra's interior-point method."""
    size = len(targets)
    values, slacks = np.full(size, 100 * targets.mean()), np.full(size, 10 * targets.mean())
    for _ in range(_MOST_STEPS):
        residual = gram @ values + _RIDGE * values - targets - slacks
        gap = values @ slacks
        if gap < 1e-4 * (values @ targets) and (np.abs(residual) < 1e-2 * targets).all():
            break
        effort.spend(10 * cost() + cost(size**3 / 2, 6 * size**2))
        system = gram.copy()
        system.flat[:: size + 1] += _RIDGE + slacks / values
        factor, failed = dpotrf(system.T, lower=1, overwrite_a=1, clean=0)
        if failed:
            break
        aim = np.zeros(size)
        for share in (1.0, 0.99):  # the predictor, and then the corrector
            step = dpotrs(factor, aim / values - slacks - residual, lower=1)[0]
            slack_step = (aim - slacks * step) / values - slacks
            length = share / max(share, -(step / values).min(), -(slack_step / slacks).min())
            reached = (values + length * step) @ (slacks + length * slack_step)
            aim = (reached / gap) ** 3 * gap / size - step * slack_step
        values, slacks = values + length * step, slacks + length * slack_step
    return values
