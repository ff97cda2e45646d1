"""Expressiveness against overfitting: the training and held-out errors of a regularised fit at each order."""

import numpy as np

from oracle.base.arithmetic.integers import Floats, total
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed, class_sizes
from oracle.concepts.missing import indicators, missing_cells
from oracle.concepts.table import Table
from oracle.search.rows.data import Rows
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.result import CrossValidation, OrderFit, Part
from oracle.studies.fit.features import Features
from oracle.studies.fit.sample import MOST_COPIES, Sample, with_indicators
from oracle.studies.fit.validation import (
    cross_validate,
    errors_of,
    first_good_enough,
    fit,
    folds_of_copies,
    standard_error,
)

_ALWAYS_TRIED = 3
_HIGHEST_ORDER = 8


def add_cross_validation(draft: Draft, concept: Listed, folds: int) -> None:
    """Orders up to k or 3 are tried, and then higher ones for as long as the last is the one to use."""
    sizes, space = class_sizes(concept), concept.space
    if np.count_nonzero(sizes) < 2:
        draft.omit("it needs examples of two classes", Part.CROSS_VALIDATION)
        return
    examples, (lower, upper) = total(sizes), draft.answer.bounds
    folds, wanted = min(folds, examples), max(_ALWAYS_TRIED, upper or lower)
    highest = int(min(_HIGHEST_ORDER, sum(map(space.top_degree, range(len(space.sizes))))))
    with draft.attempt(Part.CROSS_VALIDATION):
        if examples > MOST_COPIES:
            raise LimitError(f"the counts add up to more than {MOST_COPIES:,}")
        sample = _sample(concept, draft.budget)
        draft.budget.reserve(64 * folds * sample.counts.size, "the folds")
        held_out, fits = folds_of_copies(sample.counts, folds), []
        for order in range(highest + 1):
            training, held = _errors(sample, order, held_out, draft.budget)
            parameters = (len(sample.counts) - 1) * space.count_terms(order)
            spread = round(examples * standard_error(held / examples, examples), 2)
            fits.append(OrderFit(order, parameters, round(training), round(held), spread))
            chosen = first_good_enough([each.held_out_errors / examples for each in fits], examples)
            if order or not highest:  # the constant alone is no comparison
                draft.add(cross_validation=CrossValidation(folds, examples, chosen, tuple(fits)))
            if order >= wanted and chosen < order:
                break


def _sample(concept: Listed, budget: Budget) -> Sample:
    rows, sizes = Rows.of(concept, budget), np.array(concept.space.sizes, np.int64)
    coded = (sizes > 0) & isinstance(concept, Table)
    budget.reserve(48 * len(rows) * int(np.clip(sizes, 1, 16).sum()), "the cross-validation")
    points, counts = np.asarray(rows.points), concept.counts if isinstance(concept, Table) else None
    try:
        numbers = points[:, ~coded].astype(float)
    except OverflowError:
        raise LimitError("a column's numbers have too many digits for floating point") from None
    columns = concept.space.columns or ()
    numbers[missing_cells(columns, points)[:, ~coded]] = np.nan
    coded[list(indicators(columns).values())] = False  # `Sample` adds its own indicator for each NaN
    matrix = with_indicators(numbers, points[:, coded].astype(np.int64), sizes[coded])
    present, labels = np.unique(rows.labels, return_inverse=True)
    return Sample.of(
        matrix, labels, len(present), np.ones(len(rows)) if counts is None else counts.astype(float)
    )


def _errors(sample: Sample, order: int, held_out: Floats, budget: Budget) -> tuple[float, float]:
    """On the training examples, and on the held-out ones."""
    if not order:
        sizes, held = sample.counts.sum(axis=1, keepdims=True), held_out.sum(axis=2, keepdims=True)
        return errors_of(sizes, sizes), errors_of(sizes - held, held)
    features = Features.of(sample, order, budget)
    trial = cross_validate(features, held_out, budget)
    scorer = fit(features, trial.penalty, budget, trial.weights)
    return errors_of(scorer.scores(sample.rows).T, sample.counts), trial.errors
