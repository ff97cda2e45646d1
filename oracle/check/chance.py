"""Cover's count for a checked answer, which needs the rank of its terms on the distinct rows.

The terms of degree up to k are never listed, as there may be billions. With x the factors' values at a row, the
functions (c + r·x)^k span just those terms, so a few more random ones than the rank have that rank too. It is
found modulo a prime, where nearly dependent columns are told apart as surely as they are in the proofs.
"""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from oracle.answers.answer import Answer, Rung
from oracle.answers.families import family_on, named_family, rung_family
from oracle.answers.overfitting import Chance, cover_probability
from oracle.answers.question import Model
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.rank import MOST_PRODUCTS, PRIME, modular_rank, reduced, residues
from oracle.base.arithmetic.sparse import Points, SparseValues
from oracle.base.errors import LimitError, ProofError
from oracle.base.limits import Budget
from oracle.check.wide.gates import checked_network
from oracle.check.wide.points import listed_points
from oracle.concepts.kinds import ListedOrWide, is_wide
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import unpack_points

_MOST_CELLS = 1_300_000
"""The rank of a larger matrix would take over a tenth of a second, so the number of terms stands in for it."""

_MOST_CELLS_IF_CLEAR = 200_000
"""The limit where even the number of terms is too small to fit random labels, and the rank changes nothing."""

_SPARE_FUNCTIONS = 2


def with_chance(answer: Answer, concept: ListedOrWide, budget: Budget) -> Answer:
    """With Cover's count, if a polynomial that is not constant fits all of a table or of a sample of points."""
    with suppress(LimitError, MemoryError):
        if (chance := _counted(answer, concept, budget)) is not None:
            return replace(answer, chance=chance)
    return answer


def check_chance(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """The count is checked by making it again. Machines may differ in the probability's last digit."""
    claimed = answer.chance
    own = _counted(answer, concept, budget, with_rank=not (claimed and claimed.terms_is_bound))
    if not (
        claimed
        and own
        and math.isclose(claimed.probability, own.probability, rel_tol=1e-4, abs_tol=1e-300)
        and replace(claimed, probability=own.probability) == own
    ):
        raise ProofError("`chance` is not Cover's count for these examples and terms")


def _counted(answer: Answer, concept: ListedOrWide, budget: Budget, with_rank: bool = True) -> Chance | None:
    if answer.polynomial is None or not answer.polynomial.degree or answer.wrong:
        return None
    sample = _sample(concept, budget)
    return sample and _chance(answer, answer.polynomial.degree, sample[0] if with_rank else None, sample[1])


def _sample(concept: ListedOrWide, budget: Budget) -> tuple[Points | None, Ints] | None:
    """The distinct points, unless they are too many for a rank, and their labels. None for a whole concept."""
    if isinstance(concept, Table):
        firsts = np.flatnonzero(concept.point_ids == np.arange(len(concept.labels)))
        return concept.values[firsts] if len(firsts) <= _MOST_CELLS // 20 else None, concept.labels[firsts]
    if is_wide(concept):
        listed = None if concept.negative is None else listed_points(checked_network(concept, budget), budget)
        if listed is None:
            return None
        negatives, positives = (np.unique(rows, axis=0) for rows in listed)
        return np.vstack([negatives, positives]), np.repeat([0, 1], [len(negatives), len(positives)])
    if concept.labels.all():
        return None
    indices = np.flatnonzero(concept.labels)
    points = unpack_points(indices, len(concept.variables)) if len(indices) <= _MOST_CELLS // 20 else None
    return points, (concept.labels[indices] > 0).astype(np.int8)


def _chance(answer: Answer, degree: int, points: Points | None, labels: Ints) -> Chance:
    space, rows, family = answer.space.ungrouped, len(labels), _family(answer)
    bound = min(rows, space.count_terms(degree) if family is None else len(family))
    most = _MOST_CELLS if cover_probability(rows, bound) > 1e-3 else _MOST_CELLS_IF_CLEAR
    values = None
    if points is not None and family is not None and rows * len(family) <= most:
        values = residues(space.design(points, family)).T
    elif points is not None and family is None and rows * bound <= most:
        values = _random_polynomials(space, points, degree, bound + _SPARE_FUNCTIONS)
    rank = bound if values is None else modular_rank(values if len(values) <= rows else values.T)
    return Chance.of(np.bincount(labels).tolist(), rank, terms_is_bound=values is None)


def _family(answer: Answer) -> list[Term] | None:
    """The terms that the polynomial could use; or None for all those up to its degree."""
    space, question = answer.space.ungrouped, answer.question
    if question.terms is not None:
        return named_family(space, question.terms)
    if answer.rung is Rung.NAIVE:
        return rung_family(space, answer.rung)
    if question.model is Model.TAN and answer.degree is not None and answer.polynomial is not None:
        singles = ((axis,) for axis in range(len(space.sizes)))
        return family_on(space, {*singles, *map(space.axes_of, answer.polynomial.terms)})
    return None


def _random_polynomials(space: Space, points: Points, degree: int, count: int) -> Floats | None:
    """The residues of so many, with a row for each and a column for each point. None if that is too slow."""
    factors = space.factor_values(points if isinstance(points, SparseValues) else SparseValues.of(points))
    used, places = np.unique(factors.columns, return_inverse=True)
    if len(used) >= MOST_PRODUCTS:
        return None
    columns = np.zeros((len(used) + 1, len(points)))
    columns[places, factors.rows], columns[-1] = residues(factors.entries), 1
    linear = reduced(
        np.random.default_rng(0).integers(PRIME, size=(count, len(columns))).astype(float) @ columns
    )
    power = linear
    for _ in range(degree - 1):
        power = reduced(power * linear)
    return power
