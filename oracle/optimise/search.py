"""Answers to the questions that ask for a best separator, or for a tree. Each starts from the plain search."""

from dataclasses import replace

from oracle.answer.answer import Answer, Objective, Status
from oracle.answer.question import Basis, Minimise, Model, Options, Question
from oracle.answer.verify_optimum import count_terms, evident_bound, in_each_class
from oracle.concept.formula import Formula
from oracle.concept.integers import integers, primitive
from oracle.concept.kinds import Concept, space_of
from oracle.concept.table import Table
from oracle.concept.truth_table import TruthTable
from oracle.errors import InputError, LimitError
from oracle.limits import TRUTH_TABLE_VARIABLES, Budget
from oracle.optimise.conditions import game_conditions, listed_conditions
from oracle.optimise.error_table import answer_errors
from oracle.optimise.systems import family_of, quota_polynomial
from oracle.optimise.tan import find_tree
from oracle.optimise.terms import FewestTerms, fewest_terms
from oracle.optimise.ungroup import ungrouped
from oracle.optimise.weights import LeastWeights, least_weights
from oracle.proof.bases import to_sign_basis
from oracle.proof.polynomial import Polynomial
from oracle.separate.search import search


def optimise(concept: Concept, options: Options, budget: Budget) -> Answer:
    """The unchecked answer, without a classifier. The concept is as `listed` returns it.

    A limit gives the best separator so far with a bound, or an undecided answer if there is none yet.
    """
    question = options.question
    if question.model is Model.TAN:
        return _answer_tree(concept, options, budget)
    if question.minimise is Minimise.WEIGHTS:
        return _answer_weights(concept, options, budget)
    if isinstance(concept, Formula):
        raise _too_wide(concept, f"minimising {question.minimise}")
    if question.minimise is Minimise.TERMS:
        return _answer_terms(concept, options, budget)
    return answer_errors(concept, options, budget)


def _answer_weights(concept: Concept, options: Options, budget: Budget) -> Answer:
    question = options.question
    check_two_classes(concept)
    if isinstance(concept, Formula) and (
        question.terms or (question.degree or 0) > 1 or concept.negative is not None
    ):
        raise _too_wide(concept, "minimising weights other than those of a fully labelled game at degree 1")
    answer = search(concept, question, budget)
    if answer.status is not Status.SOLVED:
        return answer
    if isinstance(concept, Formula):
        if (answer.degree or 0) > 1:
            raise _too_wide(
                concept, f"this is no weighted game: minimising weights at its degree, {answer.degree},"
            )
        answer = ungrouped(answer)
    start = dict(_polynomial_of(answer).items())
    quota = -start.pop((), 0)
    terms = list(start)
    found = LeastWeights(integers(start.values()), quota, 0)
    if (constant := _constant_label(concept, answer)) is not None:
        terms, found = [], LeastWeights(integers([]), 1 - constant, 0)
    else:
        try:
            family = family_of(answer.space, question, answer.degree or 0, budget)[1:]
            weights = integers(start.get(term, 0) for term in family)
            if isinstance(concept, Formula) or (_fully_labelled(concept) and all(len(t) == 1 for t in family)):
                conditions = game_conditions(weights, quota, budget)
            else:
                conditions = listed_conditions(concept, family, budget)
            terms, found = family, least_weights(conditions, weights, quota, options.backend, budget)
        except LimitError as limit:
            found = replace(found, limit=str(limit))
    polynomial = quota_polynomial(answer.space, terms, found.weights, found.quota)
    value = sum(map(abs, found.weights.tolist()))
    return _with_optimum(answer, concept, polynomial, value, found.bound, found.limit)


def check_two_classes(concept: Concept) -> None:
    if isinstance(concept, Table) and len(concept.classes) > 2:
        raise InputError(
            f"weights and a quota tell two classes apart, and this table has {len(concept.classes)}; "
            "name one class as the positive one"
        )


def _fully_labelled(concept: TruthTable | Table) -> bool:
    return isinstance(concept, TruthTable) and bool(concept.labels.all())


def _constant_label(concept: Concept, answer: Answer) -> int | None:
    """1 or 0 if every labelled point is positive, or negative."""
    if isinstance(concept, Formula):
        polynomial = _polynomial_of(answer)
        return None if answer.witness else int(dict(polynomial.items()).get((), 0) > 0)
    positive = concept.labels > 0
    negative = concept.labels < 0 if isinstance(concept, TruthTable) else ~positive
    return None if positive.any() and negative.any() else int(positive.any())


def _answer_terms(concept: TruthTable | Table, options: Options, budget: Budget) -> Answer:
    question, space = options.question, space_of(concept)
    if question.basis is Basis.SIGN:
        _check_categorical(concept, "the ±1 basis")
        _check_closed(question)

    def counted(polynomial: Polynomial) -> Polynomial:
        if question.basis is Basis.BINARY:
            return polynomial
        signed = in_each_class(to_sign_basis, polynomial, space)
        return Polynomial(signed.terms, primitive(signed.weights))

    answer = search(concept, question, budget)
    if answer.status is not Status.SOLVED:
        return answer
    unlabelled = isinstance(concept, TruthTable) and not concept.labels.any()
    start, found = Polynomial.of({}) if unlabelled else _polynomial_of(answer), FewestTerms(None, 0)
    ceiling = count_terms(counted(start))
    try:
        if ceiling > 1:
            family = family_of(space, question, answer.degree or 0, budget)
            found = fewest_terms(concept, family, question.basis, ceiling, options.backend, budget)
    except LimitError as limit:
        found = FewestTerms(None, 0, str(limit))
    best = found.polynomial or start
    signed = counted(best)
    answer = replace(answer, sign_polynomial=signed if question.basis is Basis.SIGN else None)
    return _with_optimum(answer, concept, best, count_terms(signed), found.bound, found.limit)


def _check_closed(question: Question) -> None:
    listed = {frozenset(names) for names in question.terms or ()}
    for names in question.terms or ():
        for name in names:
            if len(names) > 1 and frozenset(names) - {name} not in listed:
                part = "*".join(other for other in names if other != name)
                raise InputError(f"in the ±1 basis the term {'*'.join(names)} includes {part}; list that too")


def _with_optimum(
    answer: Answer, concept: Concept, polynomial: Polynomial, value: int, bound: int, limit: str | None
) -> Answer:
    degree = polynomial.degree if answer.question.terms is not None else answer.degree or 0
    evident = evident_bound(answer, concept, degree)
    objective = Objective(value, max(bound, evident), bound > evident, degree)
    notes = () if objective.optimal else (f"the best found is given, unproved: {limit}",)
    return replace(
        answer,
        degree=degree,
        bounds=(answer.bounds[0], polynomial.degree),
        polynomial=polynomial,
        objective=objective,
        notes=(*answer.notes, *notes),
    )


def _answer_tree(concept: Concept, options: Options, budget: Budget) -> Answer:
    """Only a concept of degree 2 needs a search: below, the tree has no edges, and above there is none."""
    _check_categorical(concept, "a tree-augmented naive Bayes classifier")
    witness = None
    for degree in range(3):
        plain = search(concept, Question(degree), budget)
        if plain.status is not Status.INSEPARABLE:
            break
        witness = plain.witness
    answer = replace(plain, question=options.question)
    if plain.status is not Status.SOLVED:
        return answer
    if isinstance(concept, Formula):
        if degree == 2:
            raise _too_wide(concept, "this concept has degree 2, and the search for its tree")
        return answer
    answer = replace(answer, witness=witness, bounds=(degree, degree))
    if degree < 2:
        return answer
    try:
        found = find_tree(concept, options.backend, budget)
    except LimitError as limit:
        return replace(answer, status=Status.UNDECIDED, degree=None, reason=str(limit))
    if isinstance(found, Polynomial):
        return replace(answer, polynomial=found)
    return replace(
        answer, status=Status.INSEPARABLE, degree=None, bounds=(2, None), polynomial=None, obstructions=found
    )


def _polynomial_of(solved: Answer) -> Polynomial:
    return solved.polynomial or Polynomial.of({})


def _check_categorical(concept: Concept, what: str) -> None:
    for column in concept.columns if isinstance(concept, Table) else ():
        if column.numeric:
            raise InputError(
                f"{what} needs categorical columns, and {column.name!r} is numeric; "
                "read it as categorical or ignore it"
            )


def _too_wide(concept: Formula, what: str) -> InputError:
    return InputError(
        f"{what} needs a list of the points, so at most {TRUTH_TABLE_VARIABLES} variables; "
        f"this concept has {len(concept.variables):,}"
    )
