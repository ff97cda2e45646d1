"""The proof that a fitted naive Bayes classifier recognises a concept, with no tie, without listing its points.

Its log-odds are linear. Scaled and rounded they become an integer polynomial, off by at most 1 for each
variable, and the checker of polynomials proves that this has every sign right by more than that.
"""

from collections.abc import Sequence
from decimal import Context, Decimal
from functools import lru_cache

from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.linear import check_linear
from oracle.concepts.kinds import Concept
from oracle.concepts.space import Space
from oracle.studies.learn.fitted import FittedNaiveBayes

_DIGITS = (10, 40)
"""The first keeps the sums within int64; the second is for the rare margin below that."""

_LOGARITHMS = 4
"""Each likelihood ratio is made of so many rounded logarithms."""


def recognises(model: FittedNaiveBayes, concept: Concept, space: Space, budget: Budget) -> bool:
    """Whether the unsmoothed model is proved right on every labelled point, with its priors and without."""
    if not model.class_counts.all() or _has_a_point_of_no_class(model.counts):
        return False
    return any(_proved(model, digits, concept, space, budget) for digits in _DIGITS)


def _has_a_point_of_no_class(tables: Sequence[Ints]) -> bool:
    """Such a point has a value that no negative row has, and one that no positive row has."""
    negative, positive = (
        [(i, value) for i, table in enumerate(tables) for value in (0, 1) if not table[label][value]]
        for label in (0, 1)
    )
    return any(i != j or u == v for i, u in negative for j, v in positive)


def _proved(model: FittedNaiveBayes, digits: int, concept: Concept, space: Space, budget: Budget) -> bool:
    tables, totals = [table.tolist() for table in model.counts], model.class_counts.tolist()
    prior = _scaled_log(totals[1], digits) - _scaled_log(totals[0], digits)
    margin = _LOGARITHMS * (len(tables) + 1)
    largest = _scaled_log(max(totals), digits)
    certainty = 2 * (len(tables) + 1) * largest + 2 * margin + 1  # outweighs all finite evidence, as 0 does

    def log_ratio(negative: int, positive: int) -> int:
        if not negative or not positive:
            return certainty if positive else -certainty
        return _scaled_log(positive, digits) - _scaled_log(negative, digits) - prior

    ratios = [list(map(log_ratio, *table)) for table in tables]
    constant, weights = sum(low for low, _ in ratios), [high - low for low, high in ratios]
    try:
        for bias in {0, prior}:
            check_linear(concept, space, constant + bias, weights, margin, budget)
    except ProofError:
        return False
    return True


@lru_cache(maxsize=4096)
def _scaled_log(count: int, digits: int) -> int:
    """Within 1 of 10^digits · ln(count), since `Context.ln` rounds correctly."""
    context = Context(prec=digits + 15)
    return round(context.scaleb(context.ln(Decimal(count)), digits))
