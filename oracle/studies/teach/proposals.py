"""The search for frequencies that teach a threshold concept with few rows.

If variable i has the log-odds s·w_i among the positives and (s − t)·w_i among the negatives, the learned
log-odds are t·w·y less a constant, and one s puts that constant at the threshold. Floats round this family
to N rows a class, for growing N. If none of those teaches the concept, the frequencies of the theorem in
docs/teaching.md do.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.limits import Budget
from oracle.studies.teach.linear import Frequencies, Threshold, guaranteed

_LOG_ZERO = -1e9
_LISTED_CELLS = 1 << 16
_HEAVIEST_FLOAT_WEIGHT = 1 << 44


def proposals(rule: Threshold, noise_free: bool, budget: Budget) -> Iterator[Frequencies]:
    """Propose frequencies that may teach the concept, fewest rows first. They are not yet checked.

    None is 0 or `rows`, unless the rows are `noise_free` and a variable is constant throughout a class.
    """
    if max(rule.weights) < _HEAVIEST_FLOAT_WEIGHT:
        yield from _rounded(rule, noise_free, budget)
    yield from guaranteed(rule, noise_free)


@dataclass(frozen=True, slots=True)
class _Groups:
    """`sizes[g]` variables have the weight `weights[g]`, which is not 0, and share their frequencies.

    They are `never` true in a negative row, or `always` true in a positive one.
    """

    weights: Floats
    sizes: Ints
    never: Bools
    always: Bools


def _rounded(rule: Threshold, noise_free: bool, budget: Budget) -> Iterator[Frequencies]:
    tally = Counter(weight for weight in rule.weights if weight)
    weights = np.array(list(tally))
    groups = _Groups(
        weights.astype(float),
        np.array(list(tally.values())),
        noise_free & (weights >= rule.quota),
        noise_free & (weights > rule.spare),
    )
    threshold, lead = _judge(groups, rule.quota)
    shares = _family(groups, threshold)
    for sizes in _row_counts():
        budget.check()
        rows = np.repeat(sizes, shares.shape[1])[:, None]
        negative, positive = np.clip(np.rint(np.tile(shares, (1, len(sizes), 1)) * rows), 1, rows - 1)
        negative, positive = np.where(groups.never, 0, negative), np.where(groups.always, rows, positive)
        good = lead(_log_ratios(rows - positive, rows - negative), _log_ratios(positive, negative)) > 1e-13
        if noise_free:  # the average row of a class must lie on that class's side
            mass = groups.weights * groups.sizes / rows
            good &= (positive * mass).sum(axis=1) > rule.quota * (1 - 1e-12)
            good &= (negative * mass).sum(axis=1) < (rule.quota - 1) * (1 + 1e-12) + 1e-12
        found = np.hstack([rows, negative, positive])[good].astype(np.int64).tolist()
        for size, *counts in dict.fromkeys(map(tuple, found)):
            by_weight = (dict(zip(tally, part, strict=False)) for part in (counts, counts[len(tally) :]))
            yield Frequencies(size, *(tuple(own.get(w, size // 2) for w in rule.weights) for own in by_weight))


@cache
def _row_counts() -> list[Floats]:
    """Every N up to 64, then steps of 3%, up to where floats stop counting; in runs that are tried together."""
    sizes = np.concatenate([np.arange(2.0, 64), np.rint(np.geomspace(64, 2.0**50, 1024))])
    return np.split(sizes, range(16, len(sizes), 16))


def _log_ratios(positive: Floats, negative: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.clip(np.log(positive / negative), _LOG_ZERO, -_LOG_ZERO))


def _family(groups: _Groups, threshold: float) -> Floats:
    """P(true) by class, member of the family, and group. Members differ in t, and a little in θ."""
    w, sizes = groups.weights, groups.sizes
    t = np.repeat(np.geomspace(1 / (sizes.sum() + 3), 64, 40) / w.max(), 3)[:, None]
    thresholds = threshold + np.resize([0, -0.25, 0.25], t.shape)
    reach = (math.log(2 * w @ sizes) + 2) / w.min()
    low, high = np.full_like(t, -reach), t + reach
    for _ in range(math.ceil(math.log2(64 * (high.max() + reach) * (w**2 @ sizes)))):
        s = (low + high) / 2
        softplus_negative, softplus_positive = np.logaddexp(0, (s - t) * w), np.logaddexp(0, s * w)
        at_zero = np.where(groups.never, 0, softplus_negative) - np.where(
            groups.always, s * w, softplus_positive
        )
        too_positive = at_zero @ sizes[:, None] + t * thresholds > 0
        low, high = np.where(too_positive, s, low), np.where(too_positive, high, s)
    return np.asarray(np.exp(-np.logaddexp(0, -np.stack([low - t, low]) * w)))


def _judge(groups: _Groups, quota: int) -> tuple[float, Callable[[Floats, Floats], Floats]]:
    """The middle of the gap between the classes; and a bound on the least lead of the true class.

    The lead is a function of the log-ratios of each group's false members and of its true ones.
    """
    w, sizes = groups.weights, groups.sizes
    if math.prod((sizes + 1).tolist()) > _LISTED_CELLS:
        return quota - 0.5, lambda false, true: _lead_by_error(groups, quota - 0.5, false, true)
    counts = np.indices((sizes + 1).tolist()).reshape(len(sizes), -1).T
    scores = counts @ w
    least_true = (scores >= quota) & (scores - np.where(counts > 0, w, np.inf).min(axis=1) < quota)
    most_false = (scores < quota) & (scores + np.where(counts < sizes, w, np.inf).min(axis=1) >= quota)
    signs = (least_true.astype(float) - most_false)[least_true | most_false]
    edge = counts[least_true | most_false].T
    ones, zeros = edge * signs, (sizes[:, None] - edge) * signs
    middle = (scores[least_true].min() + scores[most_false].max()) / 2
    return middle, lambda false, true: (false @ zeros + true @ ones).min(axis=1)


def _lead_by_error(groups: _Groups, threshold: float, false: Floats, true: Floats) -> Floats:
    """The log-odds are t·(w·y − θ), at least t/2 from 0, give or take the sum of the rounding errors."""
    w, sizes = groups.weights, groups.sizes
    free = sizes * ~(groups.never | groups.always)
    t = ((true - false) @ (w * free) / max(w**2 @ free, 1))[:, None]
    errors = np.stack([false, true - t * w])
    errors = np.where(np.abs(errors) > -_LOG_ZERO / 2, errors[::-1], errors)  # a zero is always right
    centre = errors.mean(axis=0) @ sizes + t[:, 0] * threshold
    return np.asarray(t[:, 0] / 2 - np.abs(centre) - np.abs(errors[1] - errors[0]) @ sizes / 2)
