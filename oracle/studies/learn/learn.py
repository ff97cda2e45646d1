"""Fits a classifier by maximum likelihood, and sets it beside the one that the proof constructs."""

import math
from dataclasses import replace
from functools import reduce

import numpy as np

from oracle.answers.answer import Answer, blank_answer
from oracle.answers.question import Model, Options, Question
from oracle.api import answer_one
from oracle.base.arithmetic.integers import Ints, binomials
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, ListedOrWide, is_wide, list_if_narrow
from oracle.concepts.space import BOOLEAN_CLASSES, Space
from oracle.concepts.table import Table, dense_twin
from oracle.concepts.wide.diagram import diagram_of, within_capacity
from oracle.concepts.wide.listing import examples, grid_cells, on_grid
from oracle.concepts.wide.network import network_of
from oracle.search.wide.groups import merged_groups
from oracle.studies.learn.closed_form import fit_gaussian, fit_naive_bayes
from oracle.studies.learn.iterative import fit_log_linear
from oracle.studies.learn.mistakes import count_mistakes
from oracle.studies.learn.result import DataKind, Learning, LearnOptions
from oracle.studies.learn.sample import Sample, kind_of, sample_of_table, sample_of_truth_table, split_counts

_FEW_CELLS = 1 << 18
_MOST_CELLS = 1 << 22


def learn_one(concept: Concept, options: LearnOptions) -> Learning:
    """Construct a classifier and fit one, giving the first at most half of the time limit."""
    budget = Budget(options.time_limit, options.memory_limit)
    concept, counts = split_counts(dense_twin(concept, "learning"), options.counts)
    _check_order(concept, options.order)
    constructed = answer_one(concept, Options(question_for(concept)), budget.share(0.5))
    return _learn_beside(constructed, concept, counts, options, budget)


def unlearned(concept: Concept, options: LearnOptions, reason: str) -> Learning:
    """The undecided result for a concept on which no work was done."""
    concept, _ = split_counts(concept, options.counts)
    undecided = blank_answer(concept, question_for(concept), reason)
    return Learning(undecided, options.order, options.smoothing, reason=reason)


def question_for(concept: Concept) -> Question:
    """Return the question whose answer is set beside the fit."""
    gaussian = concept.space.all_numeric and concept.variables
    return Question(model=Model.GAUSSIAN if gaussian else Model.POLYNOMIAL)


def _check_order(concept: Concept, order: int) -> None:
    """Numeric columns are fitted by Gaussians, which come in two orders."""
    if not concept.space.finite and order > (2 if concept.space.all_numeric else 1):
        raise InputError(
            f"order {order} cannot be fitted to numeric columns: order 1 is Gaussian naive Bayes, and order 2 "
            "is full Gaussians, if every column is numeric; or read the columns as categorical, "
            "with --categorical or --categorical-up-to N",
            concept.name,
        )


def _learn_beside(
    constructed: Answer, concept: Concept, counts: Ints | None, options: LearnOptions, budget: Budget
) -> Learning:
    """`constructed` is the checked answer for the concept."""
    learning = Learning(constructed, options.order, options.smoothing)
    try:
        sample, kind = sample_of(list_if_narrow(concept, budget), counts, budget)
        learning = replace(learning, kind=kind, rows=sum(sample.class_counts.tolist()))
        if not learning.rows:
            raise InputError("no point is labelled, so there is nothing to learn from", concept.name)
        learning = _with_fit(learning, sample, budget)
        assert learning.fitted is not None
        lines = concept.lines if isinstance(concept, Table) else None
        bayesian, classical = count_mistakes(learning.fitted, sample, budget, lines)
    except (LimitError, MemoryError) as limit:
        return replace(learning, reason=learning.reason or limit_reason(limit))
    return replace(learning, bayesian=bayesian, classical=classical)


def sample_of(concept: ListedOrWide, counts: Ints | None, budget: Budget) -> tuple[Sample, DataKind]:
    """Return the data that a concept gives, and what kind of data set that is."""
    if isinstance(concept, Table):
        return sample_of_table(concept, np.ones(len(concept.labels), int) if counts is None else counts, budget)
    if is_wide(concept):
        return sample_of_formula(concept, budget)
    return sample_of_truth_table(concept)


def _with_fit(learning: Learning, sample: Sample, budget: Budget) -> Learning:
    order, smoothing = learning.order, learning.smoothing
    if sample.points is not None and not sample.space.finite:
        gaussian, notes = fit_gaussian(sample, sample.points, order, smoothing, budget)
        return replace(learning, fitted=gaussian, notes=notes)
    if min(order, len(sample.space.variables)) <= 1:
        return replace(learning, fitted=fit_naive_bayes(sample, smoothing, budget))
    fitting = budget.share(0.8)  # the rest is for counting the errors
    model, convergence = fit_log_linear(sample, order, smoothing, fitting)
    cause = "stalled" if fitting.remaining else f"reached the time limit of {budget.time_limit:g} s"
    reason = None if convergence.converged else f"the fit {cause} before it converged"
    return replace(learning, fitted=model, convergence=convergence, reason=reason)


def sample_of_formula(concept: Formula, budget: Budget) -> tuple[Sample, DataKind]:
    """Return the data set that holds each labelled point of a wide formula once, without listing the points.

    Points are counted by how many members of each group of interchangeable variables are true: in groups of m
    members, Π C(m, c) points share the counts c.
    """
    network, n = network_of(concept, budget), len(concept.variables)
    if (listed := examples(network, budget)) is not None:
        return _sample_of_examples(concept.space, *listed)
    groups = network.groups
    if grid_cells(groups) > _FEW_CELLS:
        with within_capacity():
            groups = merged_groups(diagram_of(network, budget), groups, budget)
    if (cells := grid_cells(groups)) > _MOST_CELLS:
        raise LimitError(
            f"the 2^{n} points are too many to count: groups of interchangeable variables leave "
            f"10^{math.log10(cells):.1f} cases, and the limit is {_MOST_CELLS:,}"
        )
    budget.reserve(3 * cells * (40 + n / 7), "counting the points of each class")
    present, members = on_grid(network, groups, budget), [len(group.members) for group in groups]
    irrelevant = np.array([1 << (n - sum(members))], object)
    arrangements = (np.fromiter(binomials(m), object) for m in members)
    sizes = reduce(lambda fast, slow: np.multiply.outer(slow, fast).ravel(), arrangements, irrelevant)
    space = Space(concept.variables, groups=groups)
    return Sample(space, BOOLEAN_CLASSES, np.where(present, sizes, 0)), kind_of(present)


def _sample_of_examples(space: Space, negative: Ints, positive: Ints) -> tuple[Sample, DataKind]:
    points, places = np.unique(np.concatenate([negative, positive]), axis=0, return_inverse=True)
    counts = np.zeros((2, len(points)), np.int64)
    counts[np.repeat([0, 1], [len(negative), len(positive)]), places] = 1
    kind = DataKind.NOISY if counts.all(axis=0).any() else DataKind.NOISE_FREE
    return Sample(space, BOOLEAN_CLASSES, counts, points), kind
