"""Fewest terms as an answer: the plain search's polynomial, improved."""

from dataclasses import replace

from oracle.answers.answer import Answer, Status
from oracle.answers.families import family_of
from oracle.answers.proof.bases import to_sign_basis
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Basis, Options
from oracle.base.arithmetic.integers import primitive
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.check.optimum.measures import count_terms, in_each_class
from oracle.concepts.kinds import Listed, class_sizes
from oracle.concepts.space import Space
from oracle.search.least_degree import search
from oracle.search.optimise.optimum import Optimum, with_optimum
from oracle.search.optimise.refusals import check_categorical, check_closed
from oracle.search.optimise.term_sets import fewest_terms


def answer_terms(concept: Listed, options: Options, budget: Budget) -> Answer:
    question = options.question
    if question.basis is Basis.SIGN:
        check_categorical(concept, "the ±1 basis")
        check_closed(question)
    answer = search(concept, question, budget)
    if answer.status is not Status.SOLVED or answer.polynomial is None:
        return answer
    start = (
        answer.polynomial if class_sizes(concept).any() else replace(Polynomial.of({}), method=Finder.STRUCTURE)
    )
    best, ceiling = Optimum(start), count_terms(_in_basis(start, question.basis, answer.space))
    try:
        if ceiling > 1:
            family = family_of(answer.space, question, answer.degree or 0, budget)
            best = fewest_terms(concept, family, question.basis, start, ceiling, options.backend, budget)
    except (LimitError, MemoryError) as limit:
        best = Optimum(start, limit=limit_reason(limit))
    counted = _in_basis(best.polynomial, question.basis, answer.space)
    answer = replace(answer, sign_polynomial=counted if question.basis is Basis.SIGN else None)
    return with_optimum(answer, concept, best, count_terms(counted), budget)


def _in_basis(polynomial: Polynomial, basis: Basis, space: Space) -> Polynomial:
    if basis is Basis.BINARY:
        return polynomial
    signed = in_each_class(to_sign_basis, polynomial, space)
    return Polynomial(signed.terms, primitive(signed.weights), polynomial.method)
