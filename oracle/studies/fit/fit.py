"""Fits a table within one time limit: chooses the order, fits all the rows, and writes out the terms."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.base.arithmetic.integers import total
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.base.wording import quote
from oracle.concepts.kinds import Concept, Listed, class_sizes
from oracle.concepts.missing import indicators
from oracle.concepts.space import Space
from oracle.concepts.table import Table, dense_twin
from oracle.construct.log_linear import with_log_odds
from oracle.search.rows.data import Rows
from oracle.studies.fit.layout import Matrix
from oracle.studies.fit.model import FittedModel, cells_of, quotients
from oracle.studies.fit.result import Fit, FitOptions, OrderTrial
from oracle.studies.fit.sample import MOST_COPIES
from oracle.studies.fit.selection import Selection, Training
from oracle.studies.fit.validation import fit_all_rows

FOLDS = 5
_CHOOSING, _FINAL_FIT = 0.72, 0.55
"""The shares of the time left for choosing the order, and then for the last fit."""


def fit_one(concept: Concept, options: FitOptions) -> Fit:
    """Fit a table. A limit gives the best model so far with a note, or an undecided result if there is none."""
    budget, blank = Budget(options.time_limit, options.memory_limit), unfitted(concept, options)
    assert isinstance(concept, Table)
    try:
        selection = Selection.of(training_of(concept, budget), FOLDS, budget)
        part = budget.share(_CHOOSING)
        trial = selection.choose(part) if options.degree is None else selection.at_order(options.degree, part)
        scorer = fit_all_rows(trial.features, trial.penalty, budget.share(_FINAL_FIT), trial.weights)
        model = selection.training.expansion.model(scorer)
    except (LimitError, MemoryError) as limit:
        return replace(blank, reason=limit_reason(limit))
    held, classifier, notes = float(selection.held_out.sum()), None, [*blank.notes, *selection.notes]
    if options.degree is None:
        notes += list(selection.limited.values())[:1]
    if selection.gains.limit is not None:
        notes.append(f"{selection.gains.limit}, so some interactions may be missing")
    if concept.space.finite:
        try:
            classifier = _distributions(concept.space, concept.classes, model, budget)
        except (LimitError, MemoryError) as limit:
            notes.append(f"the class distributions are left out: {limit_reason(limit)}")
    return replace(
        blank,
        order=scorer.order,
        penalty=trial.penalty,
        held_out=tuple(
            OrderTrial(k, each.loss, 1 - each.errors / held) for k, each in sorted(selection.trials.items())
        ),
        interactions=selection.named_gains(single=False),
        curved=selection.named_gains(single=True),
        model=model,
        classifier=classifier,
        notes=tuple(notes),
    )


def unfitted(concept: Concept, _: FitOptions, reason: str | None = None) -> Fit:
    """Return the result that has no model, after refusing a concept that cannot be fitted."""
    if not isinstance(concept, Table):
        raise InputError(
            "fit needs a table of rows; for a formula or a truth table use solve or learn", concept.name
        )
    if np.count_nonzero(sizes := class_sizes(concept)) < 2:
        only = quote(concept.classes[concept.labels[0]])
        raise InputError(f"every row has the class {only}; a classifier needs two or more", concept.name)
    return Fit(concept.name, concept.space, concept.classes, total(sizes), reason=reason, notes=concept.notes)


def training_of(concept: Listed, budget: Budget) -> Training:
    """Prepare a table's rows, or a truth table's labelled points, for fitting."""
    space = concept.space
    if isinstance(concept, Table):
        concept = dense_twin(concept, "a fit with missing numbers") if indicators(concept.columns) else concept
        points, labels, counts = concept.values, concept.labels, concept.counts
    else:
        rows = Rows.of(concept, budget)
        points, labels, counts = np.asarray(rows.points), rows.labels, None
    if counts is not None and total(counts) > MOST_COPIES:
        raise LimitError(f"the counts add up to more than {MOST_COPIES:,}")
    budget.reserve(24 * len(labels) * len(concept.classes), "counting the rows of each class")
    weights = np.ones(len(labels)) if counts is None else counts.astype(float)
    return Training.of(
        space, _cells(space, points, budget), labels.astype(np.int64), len(concept.classes), weights
    )


def _cells(space: Space, points: Matrix, budget: Budget) -> Matrix:
    if isinstance(points, SparseValues):
        units = np.array([10**column.places for column in space.all_columns], object)[points.columns]
        values = quotients(points.entries, units)
        cells = csr_array((values, points.columns, points.starts), points.shape)
    else:
        budget.reserve(48 * len(points) * int(np.clip(space.sizes, 1, 16).sum()), "the fit")
        values = cells = cells_of(space, points)
    if np.isinf(values).any():
        raise LimitError("a column's numbers have too many digits for floating point")
    return cells


def _distributions(
    space: Space, classes: tuple[str, ...], model: FittedModel, budget: Budget
) -> LogLinearClassifier:
    """Build class distributions whose log-odds are the model's (Jaeger 2003, Theorem 2.6)."""
    columns, numbers = space.all_columns, {factor: at for at, factor in enumerate(space.factors)}
    own = [
        numbers[factor.column, columns[factor.column].levels.index(factor.level or "")]
        for factor in model.factors
    ]
    log_odds = {tuple(sorted(own[f] for f in term.factors)): (0, *term.coefficients) for term in model.terms}
    return with_log_odds(space, classes, log_odds, budget)
