"""Answer a question of least weights, starting from the plain search's polynomial."""

import math
from collections.abc import Sequence
from dataclasses import replace

from oracle.answers.answer import Answer, Status
from oracle.answers.families import family_of, named_family
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial, from_sign_basis
from oracle.answers.question import Basis, Options
from oracle.base.arithmetic.integers import integers, primitive, total
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, ListedOrWide, class_sizes, is_wide
from oracle.concepts.space import Space
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable
from oracle.concepts.wide.network import network_of
from oracle.concepts.wide.sign_form import sign_form
from oracle.search.grid.counts import ungrouped_polynomial, ungrouped_witness
from oracle.search.least_degree import search
from oracle.search.optimise.optimum import Optimum, check_two_classes, in_basis, too_wide, with_optimum
from oracle.search.optimise.weights.conditions import (
    Conditions,
    game_conditions,
    listed_conditions,
    quota_polynomial,
    sign_conditions,
)
from oracle.search.optimise.weights.integer_program import LeastWeights, least_weights


def answer_weights(concept: ListedOrWide, options: Options, budget: Budget, written: Concept) -> Answer:
    """`written` is the concept before it was listed. If it gives weights, the answer's are no worse."""
    question = options.question
    check_two_classes(concept)
    if is_wide(concept) and concept.negative is not None:
        raise too_wide(concept, "minimising the weights of a partly labelled concept")
    if is_wide(concept) and (question.terms is not None or (question.degree or 0) > 1):
        raise too_wide(concept, "minimising weights on a list of terms, or above degree 1,")
    answer = search(concept, question, budget)
    if answer.status is not Status.SOLVED:
        return answer
    if is_wide(concept):
        if (answer.degree or 0) > 1:
            raise too_wide(
                concept, f"this is not a weighted game, and minimising weights at degree {answer.degree}"
            )
        answer = _ungrouped(answer)
    assert answer.polynomial is not None
    starts = [answer.polynomial, *_written_weights(written, answer, budget)]
    improve = _least_in_sign_basis if question.basis is Basis.SIGN else _least_with_quota
    return improve(concept, answer, starts, options, budget)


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


def _written_weights(written: Concept, answer: Answer, budget: Budget) -> list[Polynomial]:
    """The polynomial of a formula that is a single weighted vote, if the question allows its terms."""
    if not isinstance(written, Formula) or not answer.degree:
        return []
    unlimited = Budget(memory=budget.memory)  # one gate takes no time, and matters most when time is up
    network = network_of(written, unlimited)
    if len(network.gates) != 1 or (form := sign_form(network, unlimited)) is None:
        return []
    listed = answer.question.terms
    allowed = answer.space.terms_up_to(1) if listed is None else named_family(answer.space, listed)
    return [replace(Polynomial.of(form), method=Finder.STRUCTURE)] if form.keys() <= set(allowed) else []


def _least_with_quota(
    concept: ListedOrWide, answer: Answer, starts: list[Polynomial], options: Options, budget: Budget
) -> Answer:
    """Minimise Σ|a| in the form Σ a·x ≥ quota.

    Each start is in that form, with minus its constant as the quota.
    """
    space = answer.space
    first = min(starts, key=lambda start: sum(map(abs, _reduced(space, dict(start.items()))[0].values())))
    (weights, quota), method = _reduced(space, dict(first.items())), first.method
    found = LeastWeights(integers([]), quota)
    if (label := _only_label(concept, first)) is not None:
        weights, quota, method = {}, 1 - label, Finder.STRUCTURE
    else:
        try:
            terms = family_of(space, options.question, answer.degree or 0, budget)[1:]
            conditions = _conditions(concept, terms, first, budget)
            start = integers(weights.get(term, 0) for term in terms)
            found = least_weights(conditions, start, quota, options.backend, budget)
            weights, quota = _reduced(
                space, dict(zip([(), *terms], [-found.quota, *found.weights.tolist()], strict=True))
            )
        except (LimitError, MemoryError) as limit:
            found = replace(found, limit=limit_reason(limit))
    sizes = integers(weights.values())
    polynomial = quota_polynomial(space, list(weights), sizes, quota, found.method or method)
    return with_optimum(answer, concept, Optimum(polynomial, found.bound, found.limit), total(sizes), budget)


def _reduced(space: Space, weights: dict[Term, int]) -> tuple[dict[Term, int], int]:
    """The weights and the quota for which Σ weight·term ≥ 0, without a common factor if the terms are whole."""
    quota = -weights.pop((), 0)
    divisor = max(1, math.gcd(*weights.values())) if space.common_denominator(weights) == 1 else 1
    return {term: weight // divisor for term, weight in weights.items()}, -(-quota // divisor)


def _least_in_sign_basis(
    concept: ListedOrWide, answer: Answer, starts: list[Polynomial], options: Options, budget: Budget
) -> Answer:
    """Minimise Σ|weight| over the products of ±1 variables, the constant included."""
    space = answer.space
    first = min(starts, key=lambda start: total(in_basis(start, Basis.SIGN, space).weights))
    best = in_basis(first, Basis.SIGN, space)
    found = LeastWeights(best.weights, 1)
    if (label := _only_label(concept, first)) is not None:
        labelled = is_wide(concept) or class_sizes(concept).any()
        best = replace(Polynomial.of({(): 2 * label - 1} if labelled else {}), method=Finder.STRUCTURE)
    else:
        try:
            family = family_of(space, options.question, answer.degree or 0, budget)
            conditions = sign_conditions(_conditions(concept, family[1:], first, budget), family, budget)
            terms, weights = [*family[1:], ()], dict(best.items())
            start = integers(weights.get(term, 0) for term in terms)
            found = least_weights(conditions, start, 1, options.backend, budget)
            weights = dict(zip(terms, primitive(found.weights).tolist(), strict=True))
            best = replace(Polynomial.of(weights), method=found.method or best.method)
        except (LimitError, MemoryError) as limit:
            found = replace(found, limit=limit_reason(limit))
    binary = from_sign_basis(best, len(space.factors))
    optimum = Optimum(
        Polynomial(binary.terms, primitive(binary.weights), best.method), found.bound, found.limit
    )
    return with_optimum(replace(answer, sign_polynomial=best), concept, optimum, total(best.weights), budget)


def _only_label(concept: ListedOrWide, separator: Polynomial) -> int | None:
    """1 or 0 if every labelled point is positive, or negative. A wide concept's separator is linear."""
    if is_wide(concept):
        weights = dict(separator.items())
        quota = -weights.pop((), 0)
        positives = sum(max(weight, 0) for weight in weights.values()) >= quota
        negatives = sum(min(weight, 0) for weight in weights.values()) < quota
    else:
        sizes = class_sizes(concept)
        negatives, positives = bool(sizes[0]), bool(sizes[1:].any())
    return None if positives and negatives else int(positives)


def _conditions(
    concept: ListedOrWide, terms: Sequence[Term], separator: Polynomial, budget: Budget
) -> Conditions:
    """The conditions on these terms, which lack the constant. A game's come from any separator on them."""
    if is_wide(concept) or (isinstance(concept, TruthTable) and len(terms[-1]) == 1 and concept.labels.all()):
        weights, quota = _reduced(concept.space, dict(separator.items()))
        sizes = integers(weights.get(term, 0) for term in terms)
        return game_conditions([term[0] for term in terms], sizes, quota, budget)
    return listed_conditions(concept, terms, budget)
