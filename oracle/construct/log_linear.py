"""The classifier that the proof of Jaeger's Theorem 2.6, (ii) ⇒ (iii), builds from a polynomial p.

Each class gets its share of s·p, for a small scale s, plus a part that all classes have in common.
The common part cancels in the log-odds, so it may be rounded freely; it is chosen to make two classes'
normalisers agree, and to pin the axes of any component that is too large to sum over.
"""

import math
from collections import defaultdict
from dataclasses import replace
from decimal import ROUND_DOWN, Context, Decimal

import numpy as np

from oracle.answers.classifiers.blocks import listed_cells, oversized_axes, split
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import LARGEST_LOG_ODDS, Reals, as_decimals, exact_decimals, log_sum_exp
from oracle.answers.classifiers.tables import probability_tables
from oracle.answers.proof.bases import to_sign_basis
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Floats, Ints, largest, product, total
from oracle.base.errors import LimitError, ProofError
from oracle.base.limits import Budget
from oracle.check.classifier.log_linear import LARGEST_TERM, check_decisions, rounding_error
from oracle.check.classifier.sums import cancels, log_masses, term_peaks
from oracle.concepts.kinds import ListedOrWide, is_wide
from oracle.concepts.space import Classes, Space
from oracle.concepts.terms import Term, Terms, in_order
from oracle.concepts.truth_table import TruthTable
from oracle.construct.balance import balance, distances
from oracle.construct.pinning import pin

_LARGEST_PARAMETER_SUM = 2000.0
_PIN_DEPTH = 50.0
"""Each other value of a pinned axis is at least this much less likely, in nats."""


def construct(
    concept: ListedOrWide,
    space: Space,
    classes: Classes,
    polynomial: Polynomial,
    budget: Budget,
    tree: bool = False,
) -> LogLinearClassifier:
    """In float64 if that provably decides every labelled point rightly, else in decimals.

    `tree` asks for the probability tables of a polynomial whose pairs form a forest.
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
