"""Checks that a log-linear classifier decides rightly, under a bound on rounding error.

Its probability tables are checked as a classifier in their own right, multiplied out exactly, since floats are
exact decimals too. The logarithm of their product is a sum of coefficients on the constant, the indicator of
each level, and the products of a variable's indicators with its parent's.
"""

import math
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import TypeAlias

import numpy as np

from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import (
    PLAIN_TOLERANCE,
    UNIT_ROUNDOFF,
    Reals,
    as_fractions,
    exact_decimals,
)
from oracle.answers.proof.polynomial import Polynomial, from_sign_basis
from oracle.base.arithmetic.integers import Floats, integers, largest
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.classifier.sums import TOLERANCE, check_priors, check_sums, term_peaks
from oracle.check.multiples import is_near_multiple
from oracle.check.polynomial import check_polynomial, check_terms
from oracle.concepts.kinds import Concept, without
from oracle.concepts.sums import has_many_levels
from oracle.concepts.table import Table
from oracle.concepts.terms import Term, Terms, in_order
from oracle.concepts.truth_table import TruthTable, point_text
from oracle.migrations.proofs import predates_full_proofs

LARGEST_TERM = 10**290
_BLOCK_CELLS = 1 << 20

Coefficients: TypeAlias = dict[Term, Decimal]
"""Of one class's log-probability, on the 0/1 indicators of the single variables."""


def check_classifier(
    concept: Concept, model: LogLinearClassifier, budget: Budget, separator: Polynomial | None = None
) -> None:
    """Raise `ProofError` unless these are probability distributions that recognise the concept.

    A `separator` that has passed its own check can save checking a wide concept's points a second time.
    """
    check_priors(model)
    check_terms(model.space, model.terms)
    if largest(term_peaks(model.space, model.terms)) > LARGEST_TERM:
        raise ProofError("the classifier has a term whose values are too large to sum")
    if not model.space.finite:
        raise ProofError("a log-linear classifier cannot have numeric columns")
    if model.parameters.shape != (len(model.classes), len(model.terms)) or list(model.terms[:1]) != [()]:
        raise ProofError("the classifier needs a parameter for each class and term, the empty term first")
    if (
        model.parameters.dtype != model.log_priors.dtype
        or not np.isfinite(model.parameters.astype(float)).all()
    ):
        raise ProofError("the classifier's parameters must be finite numbers of the same kind as its priors")
    check_sums(model, separator is not None and predates_full_proofs(separator.method))
    if model.tables:
        _check_with_tables(concept, model, budget)
    else:
        check_decisions(concept, model, budget, separator=separator)


def rounding_error(model: LogLinearClassifier) -> float:
    """A bound on the error of any log-odds summed in float64, in any order or by a fast transform."""
    if model.high_precision:
        return 0.0
    sizes = np.abs(model.parameters) @ term_peaks(model.space, model.terms).astype(float) - model.log_priors
    return float(4 * (len(model.terms) + 256) * UNIT_ROUNDOFF * sizes.max())


def check_decisions(
    concept: Concept,
    model: LogLinearClassifier,
    budget: Budget,
    spare: float = 0.0,
    separator: Polynomial | None = None,
) -> None:
    """The true class must lead by more than rounding can account for, with so much to spare."""
    error = rounding_error(model) + spare
    if isinstance(concept, TruthTable) and not model.high_precision:
        negative, positive = model.on_cube()
        odds = positive - negative + (model.log_priors[1] - model.log_priors[0])
        wrong = np.flatnonzero((odds * concept.labels <= error) & (concept.labels != 0))
        if len(wrong):
            raise ProofError(f"the classifier gets {point_text(int(wrong[0]), len(concept.variables))} wrong")
        return
    in_floats = not model.high_precision and not has_many_levels(model.space, model.terms)
    if isinstance(concept, Table) and isinstance(concept.values, np.ndarray) and in_floats:
        # A lead of twice the error in float64 is a true lead of the error, so few rows need an exact check.
        clear = _leads(concept, model, budget) > 2 * error
        if clear.all():
            return
        concept = without(concept, concept.lines[clear].tolist())
    if len(model.classes) == 1:
        return
    polynomial, margin = _log_odds(model, model.terms, model.parameters, error)
    if model.space.boolean:
        polynomial = from_sign_basis(polynomial, len(model.space.variables))
        if separator is not None and is_near_multiple(polynomial, dict(separator.items()), margin):
            return
    try:
        check_polynomial(concept, model.space, polynomial, budget, margin)
    except ProofError as fault:
        raise ProofError(f"the classifier does not recognise the concept: as log-odds, {fault}") from None


def _log_odds(model: LogLinearClassifier, terms: Terms, logs: Reals, lead: float) -> tuple[Polynomial, int]:
    """The log-odds of these log-likelihoods, and a lead, both scaled to integers. Floats are rationals too."""
    scores = as_fractions(logs)
    scores[:, 0] += as_fractions(model.log_priors)
    scale = math.lcm(*(value.denominator for value in scores.ravel()))
    weights = integers([int(value * scale) for value in row] for row in scores - scores[0])
    return Polynomial(terms, weights[1] if len(weights) == 2 else weights), math.floor(Fraction(lead) * scale)


def _leads(table: Table, model: LogLinearClassifier, budget: Budget) -> Floats:
    """Each row's log-odds against its best rival, in float64. A term is the AND of some indicators."""
    axes, levels = np.array(model.space.factors, np.int64).reshape(-1, 2).T
    always, order = len(axes), max(1, model.order)
    factors = np.array([(*term, *[always] * (order - len(term))) for term in model.terms]).T
    leads, step = [], 1 + _BLOCK_CELLS // (len(model.terms) + always)
    for start in range(0, len(table.labels), step):
        budget.check()
        values, labels = table.values[start : start + step], table.labels[start : start + step]
        indicators = np.vstack([values.T[axes] == levels[:, None], np.ones(len(values), bool)])
        design = reduce(np.logical_and, (indicators[row] for row in factors))
        joint = model.parameters @ design.astype(float) + model.log_priors[:, None]
        own = joint[labels, np.arange(len(labels))]
        joint[labels, np.arange(len(labels))] = -np.inf
        leads.append(own - joint.max(axis=0))
    return np.concatenate(leads)


def _check_with_tables(concept: Concept, model: LogLinearClassifier, budget: Budget) -> None:
    """The parameters and the tables must each decide rightly. Nearly always one pass shows both."""
    tolerance = 2 * TOLERANCE + rounding_error(model)
    check_distributions(model, tolerance)
    tables, plain = multiplied_out(model), 2 * plain_rounding(model)
    if (distance := distance_from_parameters(model, tables)) > tolerance:
        raise ProofError("the probability tables do not multiply out to the classifier")
    try:
        check_decisions(concept, model, budget, spare=2 * distance + plain)
    except ProofError:
        check_decisions(concept, model, budget)
        terms = Terms(in_order(tables[0]))
        logs = np.array([[own[term] for term in terms] for own in tables], object)
        odds, margin = _log_odds(model, terms, logs, plain)
        try:
            check_polynomial(concept, model.space.ungrouped, odds, budget, margin)
        except ProofError as fault:
            raise ProofError(
                f"the probability tables do not recognise the concept: as log-odds, {fault}"
            ) from None


def check_distributions(model: LogLinearClassifier, tolerance: float) -> None:
    """The tables must be those of a forest along the classifier's own pairs, and every row must sum to 1."""
    space, sizes = model.space, model.space.ungrouped.sizes
    if len(model.tables) != len(sizes) or model.order > (1 if space.grouped else 2):
        raise ProofError("a classifier of this order and size cannot have these probability tables")
    pairs = {frozenset(space.axes_of(term)) for term in model.terms} if model.order == 2 else set()
    rooted: set[int | None] = {None}
    for variable, table in enumerate(model.tables):
        if table.parent is not None and (table.parent == variable or {variable, table.parent} not in pairs):
            raise ProofError("a probability table has a parent that the classifier does not join it to")
        shape = (len(model.classes), 1 if table.parent is None else sizes[table.parent], sizes[variable])
        if table.log_probabilities.shape != shape or table.log_probabilities.dtype != model.parameters.dtype:
            raise ProofError("a probability table has the wrong shape, or the wrong kind of number")
        for row in table.log_probabilities.astype(float).reshape(-1, shape[-1]).tolist():
            if (
                not all(-math.inf < log < 1 for log in row)
                or abs(math.fsum(map(math.exp, row)) - 1) > tolerance
            ):
                raise ProofError("a row of a probability table is not a positive distribution")
    for start in range(len(sizes)):
        path: set[int] = set()
        ancestor: int | None = start
        while ancestor is not None and ancestor not in rooted:
            if ancestor in path:
                raise ProofError("the parents of the probability tables form a cycle")
            path.add(ancestor)
            ancestor = model.tables[ancestor].parent
        rooted |= path


def multiplied_out(model: LogLinearClassifier) -> list[Coefficients]:
    """For each class, the logarithm of the product of its tables."""
    factors = model.space.ungrouped.factors_by_axis
    found: list[Coefficients] = [defaultdict(Decimal) for _ in model.classes]
    with exact_decimals():
        for table, own in zip(model.tables, factors, strict=True):
            parents = () if table.parent is None else factors[table.parent]
            for sums, logs in zip(found, table.log_probabilities.tolist(), strict=True):
                first, *others = ([Decimal(log) for log in row] for row in logs)
                sums[()] += first[0]
                for value, factor in enumerate(own, 1):
                    sums[factor,] += first[value] - first[0]
                for parent, row in zip(parents, others, strict=True):
                    sums[parent,] += row[0] - first[0]
                    for value, factor in enumerate(own, 1):
                        joint = (row[value] - row[0]) - (first[value] - first[0])
                        sums[min(parent, factor), max(parent, factor)] += joint
    return found


def distance_from_parameters(model: LogLinearClassifier, tables: list[Coefficients]) -> float:
    """No log-probability that the tables give is further than this from the one that the parameters give."""
    space, distances = model.space, []
    with exact_decimals():
        for own, parameters in zip(tables, model.parameters.tolist(), strict=True):
            left = defaultdict(Decimal, own)
            for term, parameter in zip(model.terms, map(Decimal, parameters), strict=True):
                if space.groups is not None and term:
                    group = space.groups[term[0]]
                    left[()] -= parameter * len(group.negated)
                    for member in group.members:
                        left[member,] -= parameter
                    for member in group.negated:
                        left[member,] += 2 * parameter
                elif space.boolean:  # a product of 2x − 1
                    for size in range(len(term) + 1):
                        for part in combinations(term, size):
                            left[part] -= parameter * 2**size * (-1) ** (len(term) - size)
                else:
                    left[term] -= parameter
            distances.append(sum(map(abs, left.values())))
    return math.nextafter(float(max(distances)), math.inf) if any(distances) else 0.0


def plain_rounding(model: LogLinearClassifier) -> float:
    """How far a log-probability may be from the one that the saved `priors` and `probabilities` give.

    With decimals it is 0: then the logarithms alone are claimed to decide.
    """
    if model.high_precision:
        return 0.0
    arrays = [model.log_priors, *(table.log_probabilities for table in model.tables)]
    return PLAIN_TOLERANCE * sum(1 - float(np.min(logs)) for logs in arrays)
