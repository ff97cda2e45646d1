"""Build class distributions from a polynomial p, as the proof of Jaeger's Theorem 2.6, (ii) ⇒ (iii), does.

Each class gets its share of s·p, for a scale s, plus a part that all classes have in common. The common part
cancels in the log-odds, so it may be rounded freely. It has two jobs: `balance` uses it to make two classes'
normalisers agree, and `pin` to concentrate a component that is too large to sum over.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Context, Decimal

import numpy as np

from oracle.answers.classifiers.blocks import (
    Block,
    listed_cells,
    log_cell_sizes,
    outer_sum,
    oversized_axes,
    split,
)
from oracle.answers.classifiers.log_linear import LogLinearClassifier, probability_tables
from oracle.answers.classifiers.numbers import LARGEST_LOG_ODDS, Reals, as_decimals, exact_decimals, log_sum_exp
from oracle.answers.proof.polynomial import Polynomial, to_sign_basis
from oracle.base.arithmetic.integers import Floats, Ints, largest, product, total
from oracle.base.errors import LimitError, ProofError
from oracle.base.limits import Budget
from oracle.check.classifier.log_linear import LARGEST_TERM, check_decisions, rounding_error
from oracle.check.classifier.sums import cancels, log_masses, term_peaks
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import ListedOrWide, is_wide
from oracle.concepts.space import Classes, Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Term, Terms, in_order
from oracle.concepts.truth_table import TruthTable
from oracle.construct.posterior import scale_for

_LARGEST_PARAMETER_SUM = 2000.0
_PIN_DEPTH = 50.0
"""Each other value of a pinned axis is at least this much less likely, in nats."""


@dataclass(frozen=True, slots=True)
class Shift:
    """−`rate` times the distance from the point that has the value `centre[a]` on axis a."""

    centre: dict[int, int]
    rate: float


def distances(space: Space, axis: int, centre: int) -> Ints:
    """The distance d of each value of an axis from its `centre`.

    It must be a polynomial in the axis's terms. So for a count it is linear if the centre is at either end,
    and otherwise quadratic.
    """
    offsets = np.abs(np.arange(space.sizes[axis]) - centre)
    if not space.grouped:
        return np.asarray(np.minimum(offsets, 1))
    return np.asarray(offsets if centre in (0, len(offsets) - 1) else offsets**2)


def balance(space: Space, constant: float, blocks: list[Block]) -> Shift:
    """Find the shift that makes two classes' normalisers agree: equations (14) and (17) of Jaeger (2003).

    Here p = constant + Σ blocks must take both signs. With P±(x) ∝ exp(−τ·d(x, z) ± p(x)/2), the log-odds are p
    exactly when both sums are equal. As τ grows both distributions close in on z, so if p(z) opposes the
    imbalance at τ = 0, some τ ≥ 0 removes it.
    """
    halves = [block.values[0] * [[-0.5], [0.5]] + log_cell_sizes(space, block.axes) for block in blocks]
    imbalance = constant + sum(float(np.diff(log_sum_exp(half))[0]) for half in halves)
    if abs(imbalance) < 1e-13:
        return Shift({}, 0.0)
    centre: dict[int, int] = {}
    histograms = []
    for block, half in zip(blocks, halves, strict=True):
        cell = int(block.values.argmin() if imbalance > 0 else block.values.argmax())
        for axis in block.axes:
            cell, centre[axis] = divmod(cell, space.sizes[axis])
        away = outer_sum([distances(space, axis, centre[axis]) for axis in block.axes])
        histograms.append(_by_distance(half, away))
    lengths = [len(steps) for steps, _ in histograms]
    starts = np.cumsum([0, *lengths[:-1]])
    steps, masses = (np.concatenate(parts, axis=-1) for parts in zip(*histograms, strict=True))

    def remaining(rate: float) -> float:
        logs = masses - rate * steps
        peaks = np.maximum.reduceat(logs, starts, axis=1)
        sums = np.add.reduceat(np.exp(logs - np.repeat(peaks, lengths, axis=1)), starts, axis=1)
        negative, positive = peaks + np.log(sums)
        return float(np.sign(imbalance) * (constant + (positive - negative).sum()))

    return Shift(centre, _root(remaining))


def _by_distance(logs: Floats, away: Ints) -> tuple[Ints, Floats]:
    """The distances that occur, and the logarithm of each class's mass at each."""
    peaks = np.full((len(logs), away.max() + 1), -np.inf)
    for peak, row in zip(peaks, logs, strict=True):
        np.maximum.at(peak, away, row)
    steps = np.flatnonzero(peaks[0] > -np.inf)
    masses = np.array([np.bincount(away, row)[steps] for row in np.exp(logs - peaks[:, away])])
    return steps, np.log(masses) + peaks[:, steps]


def _root(function: Callable[[float], float]) -> float:
    """A zero of a function that is positive at 0 and tends to a value of at most 0, by the Illinois rule."""
    low, at_low, high = 0.0, function(0.0), 1.0
    while (at_high := function(high)) > 1e-13 and high < 4096:
        low, at_low, high = high, at_high, 2 * high
    for _ in range(200):
        if abs(at_high) <= 1e-13 or at_low * at_high > 0 or math.isclose(low, high, rel_tol=1e-15):
            break
        guess = high - at_high * (high - low) / (at_high - at_low)
        at_guess = function(guess)
        low, at_low = (high, at_high) if at_guess * at_high < 0 else (low, at_low / 2)
        high, at_high = guess, at_guess
    return high


def construct(
    concept: ListedOrWide,
    space: Space,
    classes: Classes,
    polynomial: Polynomial,
    budget: Budget,
    tree: bool = False,
    log_odds: float | None = None,
) -> LogLinearClassifier:
    """In float64 if that provably decides every labelled point rightly, else in decimals.

    `tree` asks for the probability tables of a polynomial whose pairs form a forest. `log_odds` are those by
    which the median example should lead; by default the scale keeps all log-odds moderate.
    """
    pinned: dict[int, int] = {}
    if not isinstance(concept, TruthTable) and (oversized := oversized_axes(space, polynomial.terms)):
        polynomial, pinned = pin(concept, space, polynomial, oversized, budget)
    cells = sum(listed_cells(space, polynomial.terms, pinned))
    budget.reserve(32 * len(classes) * cells, "summing its distributions")
    terms, shares, unit = _shares(space, polynomial, len(classes))
    if largest(peaks := term_peaks(space, terms)) > LARGEST_TERM:
        raise LimitError("its terms take values that are too large to sum")
    size = max(1, total(product(np.abs(shares), peaks)))
    unit_shares = np.asarray(shares / size, float)
    two_sided = unit_shares[-1:] - unit_shares[:1] if len(classes) == 2 else unit_shares
    constants, blocks = split(space, terms, two_sided, pinned)
    budget.check()
    lowest = constants + sum(block.values.min(axis=1) for block in blocks)
    highest = constants + sum(block.values.max(axis=1) for block in blocks)
    gain = LARGEST_LOG_ODDS / max(-lowest.min(), highest.max(), LARGEST_LOG_ODDS / _LARGEST_PARAMETER_SUM)
    scale = Context(1, ROUND_DOWN, -(10**9), 10**9).divide(Decimal(gain), size)
    if log_odds is not None:
        context = Context(2, ROUND_DOWN, -(10**9), 10**9)
        fitted = context.divide(scale_for(concept, space, polynomial, log_odds), unit)
        scale = min(fitted, context.divide(Decimal(_LARGEST_PARAMETER_SUM), size))
    gain = float(scale * size)

    penalties = {axis: (value, _PIN_DEPTH + 2 * gain) for axis, value in pinned.items()}
    balanced = len(classes) == 2 and polynomial.degree > 0 and lowest[0] < 1e-12 and highest[0] > -1e-12
    if balanced:
        shift = balance(space, gain * constants[0], [replace(b, values=gain * b.values) for b in blocks])
        penalties |= {axis: (value, shift.rate) for axis, value in shift.centre.items()}
    del blocks
    budget.check()
    terms, places, common = _with_common_part(space, terms, penalties)

    def assemble(own: Reals, shared: Reals) -> LogLinearClassifier:
        parameters = np.tile(shared, (len(classes), 1))
        parameters[:, places] += own
        model = _normalised(LogLinearClassifier(space, classes, parameters[:, 0], terms, parameters), balanced)
        if balanced and cancels(model):  # the first masses were large, and rounded accordingly
            model = _normalised(model, balanced)
        return replace(model, tables=probability_tables(model)) if tree or model.order <= 1 else model

    model = assemble(gain * unit_shares, common)
    if _holds_in_floats(concept, model, float(scale * unit), budget):
        return model
    with exact_decimals():
        return assemble(shares.astype(object) * scale, as_decimals(common))


def with_log_odds(
    space: Space, classes: Classes, scores: Mapping[Term, Sequence[float]], budget: Budget
) -> LogLinearClassifier:
    """Build class distributions on a table's levels whose posterior is the softmax of some fitted scores.

    `scores` has each term's coefficient for each class. Axes that are too many to sum over are held at their
    first levels.
    """
    given, own = Terms(scores), np.array(list(scores.values())).T
    own -= own.mean(axis=0)
    pinned = dict.fromkeys(oversized_axes(space, given), 0)
    cells = sum(listed_cells(space, given, pinned))
    budget.reserve(32 * len(classes) * cells, "summing its distributions")
    budget.expect(2000 * len(classes) * cells)
    depth = _PIN_DEPTH + 2 * np.abs(own).sum(axis=1).max()
    terms, places, common = _with_common_part(space, given, dict.fromkeys(pinned, (0, depth)))
    parameters = np.tile(common, (len(classes), 1))
    parameters[:, places] += own
    try:
        model = _normalised(LogLinearClassifier(space, classes, parameters[:, 0], terms, parameters), False)
    except ProofError as fault:
        raise LimitError(str(fault)) from None
    return replace(model, tables=probability_tables(model)) if model.order <= 1 else model


def _holds_in_floats(concept: ListedOrWide, model: LogLinearClassifier, step: float, budget: Budget) -> bool:
    """`step` is what a difference of 1 in p is worth in the log-odds."""
    if cancels(model):
        return False
    if step >= 4 * rounding_error(model):
        return True
    if is_wide(concept) and not model.space.grouped:
        return False  # finding the real margin could take a decision diagram that the proof did without
    try:
        check_decisions(concept, model, budget)
    except ProofError:
        return False
    return True


def _shares(space: Space, polynomial: Polynomial, classes: int) -> tuple[Terms, Ints, int]:
    """Integer coefficients for each class in the classifier's basis. Their differences are `unit` times p's."""
    unit = 1
    if space.boolean:
        unit, polynomial = 1 << polynomial.degree, to_sign_basis(polynomial, len(space.variables))
    weights = polynomial.weights
    if weights.ndim == 2:
        return polynomial.terms, weights, unit
    return polynomial.terms, np.stack([-weights, weights])[:classes], 2 * unit


def _with_common_part(
    space: Space, terms: Terms, penalties: dict[int, tuple[int, float]]
) -> tuple[Terms, Ints, Floats]:
    """All terms, the empty one first; where the given ones went; and −Σ rate · distance on all of them."""
    extra: defaultdict[Term, float] = defaultdict(float, {(): 0.0})
    for axis, (centre, rate) in penalties.items():
        heights = distances(space, axis, centre)
        for index, factor in enumerate(space.factors_by_axis[axis], 1):
            extra[(factor,)] -= rate * (heights[index] - heights[0]) / (2 if space.boolean else 1)
        if space.grouped and 0 < centre < len(heights) - 1:
            extra[axis, axis] -= 2 * rate
    if space.listable:
        given, added = terms.masks(), Terms(extra).masks()
        keys = [masks | np.bitwise_count(masks).astype(np.int64) << 32 for masks in (given, added)]
        ordered = np.sort(np.concatenate([keys[0], keys[1][~np.isin(keys[1], keys[0][terms.degrees() <= 1])]]))
        merged = Terms.from_masks(ordered & 0xFFFFFFFF)
        places, extra_places = (np.searchsorted(ordered, key) for key in keys)
    else:
        merged = Terms(in_order({*terms, *extra}))
        position = {term: j for j, term in enumerate(merged)}
        places, extra_places = (np.array([position[term] for term in some], int) for some in (terms, extra))
    common = np.zeros(len(merged))
    common[extra_places] = list(extra.values())
    return merged, places, common


def _normalised(model: LogLinearClassifier, balanced: bool) -> LogLinearClassifier:
    """Move each class's total mass into its prior, which leaves the log-odds as they are."""
    masses, _ = log_masses(model)
    if balanced:
        masses[:] = masses.mean()
    overall = log_sum_exp(masses, axis=0)
    log_priors = np.full(2, -math.log(2)) if balanced else masses - overall
    if model.high_precision:
        log_priors, overall = as_decimals(log_priors), as_decimals(overall)
    model.parameters[:, 0] -= log_priors + overall
    return replace(model, log_priors=log_priors)


def pin(
    concept: Table | Formula, space: Space, polynomial: Polynomial, axes: list[int], budget: Budget
) -> tuple[Polynomial, dict[int, int]]:
    """Choose a value at which to hold each of `axes`, so that the sum over the space can leave out the others.

    Two classes can have equal priors only if the polynomial changes sign where the probability lies. So
    bisection finds two points that differ on one axis and have opposite signs, and the other axes are pinned to
    the values that those points share. Also returns an equivalent separator that is nowhere 0.
    """
    ends = _one_of_each_class(concept, space, budget)
    if polynomial.weights.ndim == 2 or len(ends) < 2:
        return polynomial, {axis: int(ends[0, axis]) if len(ends) else 0 for axis in axes}
    doubled = {term: 2 * weight for term, weight in polynomial.items()}
    polynomial = Polynomial.of(doubled | {(): doubled.get((), 0) - 1})

    def walked(steps: int) -> Ints:
        return np.concatenate([ends[1, :steps], ends[0, steps:]])

    negative, positive = 0, ends.shape[1]
    while positive - negative > 1:
        middle = (negative + positive) // 2
        if polynomial.scores(space, walked(middle)[None])[0, 1] > 0:
            positive = middle
        else:
            negative = middle
    start = walked(negative)
    return polynomial, {axis: int(start[axis]) for axis in axes if axis != negative}


def _one_of_each_class(concept: Table | Formula, space: Space, budget: Budget) -> Ints:
    """A labelled point of each class that has one, in the order of the classes."""
    if isinstance(concept, Table):
        return np.asarray(concept.values[np.unique(concept.labels, return_index=True)[1]])
    from oracle.concepts.wide.sampling import labelled_points

    rows = labelled_points(concept, budget)
    return space.points_of(rows)
