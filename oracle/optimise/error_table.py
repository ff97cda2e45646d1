"""Fewest errors as an answer: at one degree or family, or at each degree up to one that reaches the floor."""

from dataclasses import replace

import numpy as np

from oracle.answer.answer import Answer, Objective, Status
from oracle.answer.question import Options
from oracle.answer.verify_optimum import error_floor, evident_bound
from oracle.concept.kinds import without
from oracle.concept.table import Table
from oracle.concept.terms import Terms
from oracle.concept.truth_table import TruthTable
from oracle.errors import LimitError
from oracle.limits import Budget
from oracle.optimise.fewest_errors import Fit, fewest_errors
from oracle.optimise.systems import family_of, share
from oracle.proof.polynomial import Polynomial
from oracle.separate.search import blank_answer, search


def answer_errors(concept: TruthTable | Table, options: Options, budget: Budget) -> Answer:
    """The plain search goes first, on the rows that the floor keeps. Its polynomial ends the table."""
    question = options.question
    plain = search(_majorities(concept), question, share(budget, 0.5))
    answer = replace(blank_answer(concept, question), witness=plain.witness)
    perfect = None if plain.polynomial is None else Fit.of(concept, plain.polynomial)
    fit, floor, entries = _constant_fit(concept), error_floor(concept), []
    degrees = _degrees(plain)
    for position, degree in enumerate(degrees):
        bound = evident = evident_bound(answer, concept, degree)
        if perfect and perfect.polynomial.degree <= degree and len(fit.wrong) > floor:
            fit = perfect
        if len(fit.wrong) > bound:
            # The lower degrees are the likelier to be proved, and what they leave goes to the others.
            turn = share(budget, 1 if position >= len(degrees) - 1 - bool(perfect) else 0.5)
            fit, bound = _improved(concept, options, degree, fit, bound, turn)
        entries.append(Objective(len(fit.wrong), bound, bound > evident, degree))
        if len(fit.wrong) == floor:
            break
    return _completed(answer, plain, fit, entries, floor)


def _degrees(plain: Answer) -> list[int]:
    question, (lower, upper) = plain.question, plain.bounds
    if question.terms is not None:
        return [max(map(len, question.terms), default=0)]
    if question.degree is not None:
        return [question.degree]
    return list(range(1 + (max(lower, 1) if upper is None else upper)))


def _improved(
    concept: TruthTable | Table, options: Options, degree: int, fit: Fit, bound: int, budget: Budget
) -> tuple[Fit, int]:
    try:
        family = family_of(blank_answer(concept, options.question).space, options.question, degree, budget)
    except LimitError:
        return fit, bound
    return fewest_errors(concept, family, fit, bound, options.backend, budget)


def _completed(answer: Answer, plain: Answer, fit: Fit, entries: list[Objective], floor: int) -> Answer:
    question, best, wrong = answer.question, entries[-1], tuple(fit.wrong.tolist())
    bounds = (plain.bounds[0], None if wrong else fit.polynomial.degree)
    answer = replace(answer, bounds=bounds, polynomial=fit.polynomial)
    whole_table = question.degree is None and question.terms is None
    if whole_table and not wrong and bounds != (best.degree, best.degree):
        return replace(answer, reason=plain.reason or "the least degree was not proved in time")
    notes = []
    if not all(entry.optimal for entry in entries):
        notes.append("a limit was reached before the fewest errors were proved; the best found are given")
    if whole_table and best.value > floor:
        notes.append(
            f"a limit was reached before a degree with only the {floor:,} unavoidable errors was found"
        )
    return replace(
        answer,
        status=Status.SOLVED,
        degree=best.degree,
        objective=best,
        wrong=wrong,
        errors_by_degree=tuple(entries) if whole_table else (),
        notes=(*answer.notes, *notes),
    )


def _majorities(concept: TruthTable | Table) -> TruthTable | Table:
    """One commonest label at each point. Between two classes a tie needs none: either makes as many errors."""
    if isinstance(concept, TruthTable):
        return without(concept, concept.conflicts) if concept.conflicts else concept
    points, classes = concept.point_ids, len(concept.classes)
    _, kind, sizes = np.unique(points * classes + concept.labels, return_inverse=True, return_counts=True)
    rank = sizes[kind] * classes - concept.labels
    top = np.zeros(len(points), np.int64)
    np.maximum.at(top, points, rank)
    kept = rank == top[points]
    decided = kept & (2 * sizes[kind] != np.bincount(points)[points])
    if classes == 2 and decided.any():
        kept = decided
    return concept if kept.all() else without(concept, concept.lines[~kept].tolist())


def _constant_fit(concept: TruthTable | Table) -> Fit:
    if isinstance(concept, TruthTable):
        weights = np.array([1 if concept.labels.sum() > 0 else -1])
    elif len(concept.classes) <= 2:
        weights = np.array([1 if 2 * concept.labels.sum() > len(concept.labels) else -1])
    else:
        weights = np.eye(len(concept.classes), dtype=np.int64)[:, [np.bincount(concept.labels).argmax()]]
    return Fit.of(concept, Polynomial(Terms([()]), weights))
