"""Answer a question of least weights, starting from the plain search's polynomial."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oracle.answers.answer import Answer, Objective, Status
from oracle.answers.families import family_of
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Backend, Options
from oracle.base.arithmetic.integers import Ints, integers, total
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.concepts.kinds import ListedOrWide, class_sizes, is_wide
from oracle.concepts.space import Space
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable
from oracle.search.grid.counts import ungrouped_polynomial, ungrouped_witness
from oracle.search.least_degree import search
from oracle.search.optimise.optimum import Optimum, check_two_classes, too_wide, with_optimum
from oracle.search.optimise.weights.conditions import (
    Conditions,
    game_conditions,
    listed_conditions,
    quota_polynomial,
)
from oracle.search.optimise.weights.integer_program import LeastWeights, least_weights
from oracle.search.optimise.weights.small_games import MOST_VOTERS, least_small_game


def answer_weights(concept: ListedOrWide, options: Options, budget: Budget) -> Answer:
    question = options.question
    check_two_classes(concept)
    if is_wide(concept) and concept.negative is not None:
        raise too_wide(concept, "minimising the weights of a partly labelled concept")
    if is_wide(concept) and (question.terms is not None or (question.degree or 0) > 1):
        raise too_wide(concept, "minimising weights on a list of terms, or above degree 1,")
    if isinstance(concept, TruthTable) and (small := _small_game(concept, options, budget)):
        return small
    answer = search(concept, question, budget)
    if answer.status is not Status.SOLVED:
        return answer
    if is_wide(concept):
        if (answer.degree or 0) > 1:
            raise too_wide(
                concept, f"this is not a weighted game, and minimising weights at degree {answer.degree}"
            )
        answer = _ungrouped(answer)
    terms, found = _improved(concept, answer, options, budget)
    method = found.method or (answer.polynomial.method if answer.polynomial else None)
    polynomial = quota_polynomial(answer.space, terms, found.weights, found.quota, method)
    optimum = Optimum(polynomial, found.bound, found.limit)
    return with_optimum(answer, concept, optimum, total(found.weights), budget)


def _small_game(table: TruthTable, options: Options, budget: Budget) -> Answer | None:
    """The whole answer, if the table is a small threshold function whose relaxation has a whole solution."""
    question, labels = options.question, table.labels
    if question.terms is not None or question.degree not in (None, 1) or options.backend is Backend.CBC:
        return None
    ends = [int(labels.argmin()), int(labels.argmax())]
    if len(table.variables) > MOST_VOTERS or not labels.all() or ends[0] == ends[1]:
        return None
    budget.check()
    budget.reserve(400 * len(labels), "the linear program")
    if (found := least_small_game(labels)) is None:
        return None
    (weights, quota, certificate), space = found, table.space
    terms, value = [(voter,) for voter in range(len(weights))], sum(map(abs, weights))
    return Answer(
        table.name,
        space,
        Status.SOLVED,
        degree=1,
        bounds=(1, 1),
        polynomial=quota_polynomial(space, terms, np.array(weights), quota, Finder.INTEGER_PROGRAM),
        witness=Witness(0, np.array(sorted(ends)), np.ones(2, np.int64), method=Finder.STRUCTURE),
        question=question,
        objective=Objective(value, value, False, 1),
        notes=table.notes,
        certificates=(certificate,) * (value > 1),
    )


def _ungrouped(answer: Answer) -> Answer:
    """Interchangeable voters may need unequal weights, so the proof is rewritten on the voters themselves."""
    space, polynomial, witness = answer.space, answer.polynomial, answer.witness
    if not space.grouped or polynomial is None:
        return answer
    return replace(
        answer,
        space=Space(space.variables),
        polynomial=ungrouped_polynomial(space, polynomial),
        witness=witness and ungrouped_witness(space, witness),
    )


def _improved(
    concept: ListedOrWide, answer: Answer, options: Options, budget: Budget
) -> tuple[list[Term], LeastWeights]:
    """The terms other than the constant, and the best weights on them.

    The answer's polynomial is a valid start as it stands, with minus its constant as the quota.
    """
    start = dict(answer.polynomial.items() if answer.polynomial else ())
    quota = -start.pop((), 0)
    if (label := _only_label(concept, list(start.values()), quota)) is not None:
        return [], LeastWeights(integers([]), 1 - label, method=Finder.STRUCTURE)
    try:
        family = family_of(answer.space, options.question, answer.degree or 0, budget)[1:]
        weights = integers(start.get(term, 0) for term in family)
        conditions = _conditions(concept, family, weights, quota, budget)
    except (LimitError, MemoryError) as limit:
        return list(start), LeastWeights(integers(start.values()), quota, limit=limit_reason(limit))
    return family, least_weights(conditions, weights, quota, options.backend, budget)


def _only_label(concept: ListedOrWide, weights: list[int], quota: int) -> int | None:
    """1 or 0 if every labelled point is positive, or negative. A wide concept is the game of these weights."""
    if is_wide(concept):
        positives = sum(max(weight, 0) for weight in weights) >= quota
        negatives = sum(min(weight, 0) for weight in weights) < quota
    else:
        sizes = class_sizes(concept)
        negatives, positives = bool(sizes[0]), bool(sizes[1:].any())
    return None if positives and negatives else int(positives)


def _conditions(
    concept: ListedOrWide, family: Sequence[Term], weights: Ints, quota: int, budget: Budget
) -> Conditions:
    if is_wide(concept) or (isinstance(concept, TruthTable) and len(family[-1]) == 1 and concept.labels.all()):
        return game_conditions([term[0] for term in family], weights, quota, budget)
    return listed_conditions(concept, family, budget)
