"""From a stream of concepts to stacks of small truth tables, and from their checked proofs to answers."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from oracle.answer.answer import Answer, Status
from oracle.answer.question import LEAST_DEGREE, Detail, Options, Question
from oracle.answer.subject import Item, as_concept
from oracle.classifier.stack import construct_stack, recognising
from oracle.concept.formula import Formula
from oracle.concept.space import Space
from oracle.concept.truth_table import TruthTable
from oracle.concept.variants import variants
from oracle.errors import InputError
from oracle.proof.check_stack import NO_UPPER_BOUND, proved
from oracle.separate.stack import search_stack

_MOST_VARIABLES = 10
_MOST_GATES = 1000
_RUN_POINTS = 1 << 17
"""A stack of this many points stays in the processor's cache."""
_RUN_SECONDS = 0.05
"""Answers are held back no longer than this, plus one item, for a slow source."""
_FEWEST_TABLES = 16
"""Fewer tables go one by one, which gives tidier proofs in about the same time."""


def runs_of_small(items: Iterable[Item]) -> Iterator[list[Item]]:
    """The items in runs, with small formulas listed. A run ends with any item that is not a small table."""
    run: list[Item] = []
    points, deadline = 0, time.monotonic() + _RUN_SECONDS
    try:
        for given in items:
            item = given if type(given) is TruthTable else _listed_if_small(given)
            run.append(item)
            small = type(item) is TruthTable and len(item.variables) <= _MOST_VARIABLES
            points += max(32, len(item.labels)) if small and isinstance(item, TruthTable) else _RUN_POINTS
            if points >= _RUN_POINTS or time.monotonic() > deadline:
                yield run
                run, points, deadline = [], 0, time.monotonic() + _RUN_SECONDS
    except Exception:
        yield run  # a source that fails does not lose the items before its fault
        raise
    yield run


def _listed_if_small(item: Item) -> Item:
    with suppress(InputError):  # reported when the item's turn comes
        item = as_concept(item)
    if isinstance(item, Formula) and len(item.variables) <= _MOST_VARIABLES and len(item.gates) <= _MOST_GATES:
        return item.truth_table()
    return item


def answer_stacks(run: list[Item], options: Options) -> list[Answer | None]:
    """A checked answer for each item that the stacked search settles."""
    answers: list[Answer | None] = [None] * len(run)
    if len(run) < _FEWEST_TABLES or options.question != Question(options.question.degree):
        return answers
    _keep_freed_memory()
    stacks: defaultdict[int, dict[int, TruthTable]] = defaultdict(dict)
    for place, item in enumerate(run):
        if type(item) is TruthTable and not item.conflicts:
            stacks[len(item.variables)][place] = item
    for n, stack in stacks.items():
        if 0 < n <= _MOST_VARIABLES and len(stack) >= _FEWEST_TABLES:
            for place, answer in zip(stack, _answer_stack(list(stack.values()), options), strict=True):
                answers[place] = answer
    return answers


def _answer_stack(tables: list[TruthTable], options: Options) -> Iterator[Answer | None]:
    asked, keep = options.question.degree, options.detail is not Detail.DEGREE
    labels = np.concatenate([table.labels for table in tables]).reshape(len(tables), -1)
    proofs = search_stack(labels, asked, keep, options.budget())
    sound, models = proved(labels, proofs), None
    if options.detail is Detail.FULL:
        models = construct_stack(proofs.polynomials)
        sound &= (proofs.upper == NO_UPPER_BOUND) | (
            recognising(labels, models, proofs.upper) & (proofs.upper > 0)
        )
    rows = zip(tables, sound.tolist(), proofs.lower.tolist(), proofs.upper.tolist(), strict=True)
    for row, (table, holds, lower, upper) in enumerate(rows):
        answer = _verdict(asked, lower, upper, table.variables, table.notes) if holds else None
        if answer is None or not keep:
            yield answer and answer(table.name, None, None, None)
        else:
            solved = upper != NO_UPPER_BOUND
            model = models.classifier(row, _space(table.variables)) if models and solved else None
            yield answer(table.name, proofs.polynomial(row), proofs.witness(row), model)


@lru_cache(maxsize=256)
def _verdict(
    asked: int | None, lower: int, upper: int, variables: tuple[str, ...], notes: tuple[str, ...]
) -> Callable[..., Answer] | None:
    """If these bounds settle the question: what makes an answer from its name, proofs and classifier."""
    question = LEAST_DEGREE if asked is None else Question(asked)
    blank = Answer(
        "", _space(variables), Status.INSEPARABLE, bounds=(lower, None), question=question, notes=notes
    )
    if upper != NO_UPPER_BOUND and (asked is not None or lower == upper):
        degree = upper if asked is None else asked
        blank = replace(blank, status=Status.SOLVED, degree=degree, bounds=(lower, upper))
    elif asked is None or lower <= asked:
        return None
    return variants(blank, "name", "polynomial", "witness", "classifier")


@cache
def _keep_freed_memory() -> None:
    """glibc hands freed memory back to the kernel unless it has seen a larger block freed. Without this,
    each stack of small tables faults its working arrays in afresh, which takes a tenth of the time."""
    np.empty(16 << 20, np.uint8)


@lru_cache(maxsize=64)
def _space(variables: tuple[str, ...]) -> Space:
    return Space(variables)
