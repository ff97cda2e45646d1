"""The maximum-likelihood fits that need no iteration: frequencies for naive Bayes, moments for Gaussians."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.base.arithmetic.integers import Floats, Ints, integers
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.concepts.space import Space
from oracle.studies.learn.fitted import FittedGaussian, FittedNaiveBayes, log_shares, part_of
from oracle.studies.learn.sample import Sample

_VARIANCE_FLOOR = 1e-9
_SINGULAR = 1e-13
_RANGE = 10**30


def fit_naive_bayes(sample: Sample, smoothing: Fraction, budget: Budget) -> FittedNaiveBayes:
    """Fit naive Bayes by counting, on the variables themselves even where the sample has them in groups."""
    space, margins = sample.space, []
    for axis in range(len(space.sizes)):
        budget.check()
        margins.append(sample.margin(axis))
    if space.grouped:
        margins = _member_margins(space, margins, sample.class_counts)
    return FittedNaiveBayes(space.ungrouped, sample.classes, sample.class_counts, tuple(margins), smoothing)


def _member_margins(space: Space, margins: list[Ints], totals: Ints) -> list[Ints]:
    """By symmetry a group's members are true equally often, and an irrelevant variable half of the time."""
    ones = [totals // 2] * len(space.variables)
    for group, margin in zip(space.groups or (), margins, strict=True):
        true = margin.astype(object) @ np.arange(margin.shape[1], dtype=object) // len(group.members)
        for member in group.members:
            ones[member] = totals - true if member in group.negated else true
    return [integers(np.stack([totals - count, count], axis=1)) for count in ones]


def fit_gaussian(
    sample: Sample, points: Ints, order: int, smoothing: Fraction, budget: Budget
) -> tuple[FittedGaussian, tuple[str, ...]]:
    """Fit Gaussian naive Bayes at order 1 or full Gaussians at order 2. Any singular covariance gets a note."""
    (numeric, numeric_axes), (categorical, level_axes) = (part_of(sample.space, kind) for kind in (True, False))
    budget.reserve(24 * len(sample.classes) * len(numeric_axes) ** 2, "the covariance matrices")
    values = _floats(numeric, points[:, numeric_axes])
    spread = values.var(axis=0)
    spread[spread == 0] = 1
    means, covariances, singular = [], [], []
    for name, counts in zip(sample.classes, sample.counts, strict=True):
        budget.check()
        mean, covariance = _moments(values, counts if counts.any() else np.ones_like(counts), order)
        if np.linalg.eigvalsh(covariance / np.sqrt(spread) / np.sqrt(spread)[:, None])[0] < _SINGULAR:
            covariance += np.diag(_VARIANCE_FLOOR * spread)
            singular.append(str(name))
        means.append(mean)
        covariances.append(covariance)
    levels = fit_naive_bayes(
        replace(sample, space=categorical, points=points[:, level_axes]), smoothing, budget
    )
    normal = GaussianClassifier(
        numeric, sample.classes, levels.log_priors, np.array(means), np.array(covariances)
    )
    note = (
        f"the likelihood has no maximum where a covariance is singular (class {', '.join(singular)}), so "
        f"{_VARIANCE_FLOOR:g} of each column's variance was added there"
    )
    model = FittedGaussian(sample.space, sample.classes, levels.log_priors, normal, levels)
    return model, (note,) if singular else ()


def _floats(space: Space, points: Ints) -> Floats:
    columns = []
    for column, values in zip(space.columns or (), points.T, strict=True):
        unit, peak = 10**column.places, int(np.abs(values).max())
        if peak > unit * _RANGE or 0 < peak * _RANGE < unit:
            raise InputError(f"column {column.name!r} is too large or too small to fit in float64; rescale it")
        columns.append(np.asarray(values.astype(object) / unit, float))
    return np.array(columns).T


def _moments(values: Floats, counts: Ints, order: int) -> tuple[Floats, Floats]:
    rows = np.flatnonzero(counts)
    weights = np.exp(log_shares(counts[rows]))
    mean = np.average(values[rows], axis=0, weights=weights)
    offsets = values[rows] - mean
    if order == 1:
        return mean, np.diag(weights @ offsets**2)
    covariance = (offsets.T * weights) @ offsets
    return mean, (covariance + covariance.T) / 2  # rounding leaves it slightly lopsided
