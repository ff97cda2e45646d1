"""Verifies a stack of answers that came from a file or a server.

It only ever accepts. A row that it does not accept goes to `verify`, which says what is wrong, if anything.
"""

from collections.abc import Sequence

import numpy as np

from oracle.answers.answer import Answer, Status
from oracle.answers.question import Question
from oracle.answers.stack import AnswerStack, masks_up_to
from oracle.base.arithmetic.integers import Bools, Ints
from oracle.check.stack import NO_UPPER_BOUND, StackClassifiers, StackProofs, proved, recognising
from oracle.concepts.space import Space
from oracle.concepts.truth_table import TruthTable


def accepted(stack: AnswerStack, concepts: Sequence[object]) -> list[bool]:
    """For each row, whether its answer is shown to hold for the concept in that place."""
    verdicts, masks = stack.verdicts, stack.masks
    n, count = len(verdicts[0].variables), len(stack.choices)
    if masks is None or not n or not np.array_equal(masks, masks_up_to(n, n)[: len(masks) or 1]):
        return [False] * count
    plain = list(map(_follows_from_bounds, verdicts))
    tables = [
        concept.labels
        if plain[choice]
        and type(concept) is TruthTable
        and concept.variables == verdicts[choice].variables
        and not concept.conflicts
        else None
        for concept, choice in zip(concepts, stack.choices, strict=True)
    ]
    passing = np.array([table is not None for table in tables])
    if passing.any():
        with np.errstate(all="ignore"):  # a number that overflows fails its test
            passing[passing] = _arrays_hold(stack, passing, [table for table in tables if table is not None])
    return list(passing.tolist())


def _follows_from_bounds(verdict: Answer) -> bool:
    """Whether it answers a question about degrees, and claims nothing but its bounds and what they imply."""
    (lower, upper), asked, n = verdict.bounds, verdict.question.degree, len(verdict.variables)
    if asked is None:
        holds, degree = lower == upper, upper
    else:
        holds, degree = (lower > asked, None) if upper is None else (upper <= asked, asked)
    implied = Answer(
        verdict.name,
        Space(verdict.variables),
        Status.INSEPARABLE if degree is None else Status.SOLVED,
        degree,
        verdict.bounds,
        question=Question(asked, conflicts=verdict.question.conflicts),
        notes=verdict.notes,
    )
    return holds and 0 <= lower <= n and 0 <= (upper or 0) <= n and verdict == implied


def _arrays_hold(stack: AnswerStack, rows: Bools, tables: list[Ints]) -> Bools:
    assert stack.polynomials is not None and stack.witnesses is not None
    labels = np.concatenate(tables).reshape(len(tables), -1)
    bounds = [
        (lower, NO_UPPER_BOUND if upper is None else upper)
        for lower, upper in (each.bounds for each in stack.verdicts)
    ]
    lower, upper = np.array(bounds)[np.array(stack.choices)[rows]].T
    polynomials = np.zeros(labels.shape)
    polynomials[:, stack.masks] = stack.polynomials[rows]
    holding = proved(labels, StackProofs(lower, upper, polynomials, stack.witnesses[rows].astype(np.float64)))
    if stack.parameters is not None and stack.log_tables is not None:
        parameters = np.zeros((len(labels), 2, labels.shape[1]))
        parameters[:, :, stack.masks] = stack.parameters[rows]
        holding &= recognising(labels, StackClassifiers(parameters, stack.log_tables[rows]), upper) | (
            upper == NO_UPPER_BOUND
        )
    return holding
