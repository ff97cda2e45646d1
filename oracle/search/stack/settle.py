"""From a stream of concepts to stacks of small truth tables, and from their checked proofs to answers."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import numpy as np

from oracle.answers.answer import Answer, Objective, Status
from oracle.answers.overfitting import Chance
from oracle.answers.question import Backend, Basis, Detail, Method, Minimise, Model, Options, Question
from oracle.answers.stack import MOST_VARIABLES, AnswerStack, is_small_formula, masks_up_to, numbered
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import InputError
from oracle.check.stack import NO_UPPER_BOUND, StackClassifiers, least_sums, proved, recognising
from oracle.concepts.formats.as_concept import Item, as_concept
from oracle.concepts.space import Space
from oracle.concepts.truth_table import TruthTable
from oracle.construct.stack import construct_stack
from oracle.search.stack.proposals import FINDERS, ProposedProofs, search_stack

_RUN_POINTS = 1 << 17
"""A stack of this many points stays in the processor's cache."""
_RUN_SECONDS = 0.05
"""Answers are held back no longer than this, plus one item, for a slow source."""


def runs_of_small(items: Iterable[Item]) -> Iterator[list[Item]]:
    """The items in runs, each of which ends with any item that is too large for a stack."""
    run: list[Item] = []
    points, deadline = 0, time.monotonic() + _RUN_SECONDS
    try:
        for item in items:
            if type(item) is TruthTable:
                points += max(32, size) if (size := len(item.labels)) <= 1 << MOST_VARIABLES else _RUN_POINTS
            else:
                with suppress(InputError):  # reported when the item's turn comes
                    item = as_concept(item)
                points += max(32, 1 << len(item.variables)) if is_small_formula(item) else _RUN_POINTS
            run.append(item)
            if points >= _RUN_POINTS or time.monotonic() > deadline:
                yield run
                run, points, deadline = [], 0, time.monotonic() + _RUN_SECONDS
    except Exception:
        yield run  # a source that fails does not lose the items before its fault
        raise
    yield run


def answer_stacks(run: Sequence[Item], options: Options) -> Iterator[tuple[list[int], AnswerStack]]:
    """Checked answers for the items that the stacked search settles, with their places in the run.

    Which those are, and what they get, depends on no other item. So neither do the bytes of an answer depend
    on where the clock happened to end a run.

    People read the proofs for formulas. So one that is not linear is left to the search on the cube, whose
    reductions find fewer terms and points, unless only its degree is wanted.
    """
    if not _suits_stacks(options):
        return
    groups: defaultdict[tuple[int, bool], dict[int, TruthTable]] = defaultdict(dict)
    for place, item in enumerate(run):
        only_linear = False
        if type(item) is not TruthTable and is_small_formula(item):
            item, only_linear = item.truth_table(), options.detail is not Detail.DEGREE
        if type(item) is TruthTable and not item.conflicts:
            groups[len(item.variables), only_linear][place] = item
    for (n, only_linear), placed in groups.items():
        if 0 < n <= MOST_VARIABLES:
            tables, places = list(placed.values()), list(placed)
            labels = np.concatenate([table.labels for table in tables]).reshape(len(tables), -1)
            for rows, stack in answer_labels(labels, tables, options, 1 if only_linear else n):
                yield [places[row] for row in rows], stack


def _suits_stacks(options: Options) -> bool:
    """Whether the question is about degrees or least linear weights, and names no solver that must propose."""
    question = options.question
    if question.terms is not None or question.model is not Model.POLYNOMIAL or options.method is Method.LP:
        return False
    if question.minimise is not Minimise.WEIGHTS:
        return question.minimise is None
    linear = question.degree in (None, 1) and not question.all_degrees
    return linear and question.basis is Basis.BINARY and options.backend is Backend.ORTOOLS


def stack_height(table: TruthTable, count: int, options: Options) -> int:
    """How many of so many tables like this one make a stack; 0 if they must be answered one by one."""
    n = len(table.variables)
    if not (0 < n <= MOST_VARIABLES and _suits_stacks(options)):
        return 0
    return math.ceil(count / math.ceil((count << n) / _RUN_POINTS))


def answer_labels(
    labels: Ints, tables: list[TruthTable], options: Options, highest: int = MOST_VARIABLES
) -> Iterator[tuple[list[int], AnswerStack]]:
    """Which rows of `labels` are settled up to the `highest` degree, with their checked answers.

    `tables` give variables and notes. No table here has a conflict, so the rule for conflicts changes only the
    question on record. Equal rows are solved once. Each degree has a stack of its own, or one table of a high
    degree would widen the arrays of all.
    """
    _keep_freed_memory()
    question, keep = options.question, options.detail is not Detail.DEGREE
    asked, n = question.degree, len(tables[0].variables)
    highest = 1 if question.optimises else highest
    if asked is not None and min(asked, n) > highest:
        return
    sources, labels = _distinct(labels)
    proofs = search_stack(labels, asked, highest, keep, options.budget())
    solved = proofs.upper != NO_UPPER_BOUND
    settled = proofs.lower == proofs.upper if asked is None else solved | (proofs.lower > asked)
    if not np.count_nonzero(settled):
        return
    settled &= proved(labels, proofs)
    certificates, sums = None, np.zeros(len(labels), np.int64)
    if question.optimises:
        sums = least_sums(labels, proofs.polynomials, certificates := proofs.certificates())
        settled &= (sums > 0) | ~solved
    models = construct_stack(proofs.polynomials) if options.detail is Detail.FULL else None
    if models is not None:
        settled &= recognising(labels, models, proofs.upper) | ~solved

    claims = list(zip(proofs.lower.tolist(), sums.tolist(), _sample_sizes(labels), strict=True))
    for upper in sorted(set(proofs.upper[settled].tolist())):
        (rows,) = (settled & (proofs.upper == upper))[sources].nonzero()
        places, own = rows.tolist(), sources[rows]
        variables = [tables[place].variables for place in places]
        kinds = list(
            zip(map(claims.__getitem__, own.tolist()), [tables[place].notes for place in places], strict=True)
        )
        choices, examples = numbered(kinds)
        verdicts = tuple(
            [_verdict(question, variables[0], upper, *kinds[row][0], kinds[row][1]) for row in examples]
        )
        arrays = _arrays(own, masks_up_to(n, upper), proofs, models) if keep else {}
        if keep and certificates and upper != NO_UPPER_BOUND:
            arrays["certificates"] = certificates.select(own)
        alike = variables.count(variables[0]) == len(variables)
        yield places, AnswerStack(verdicts, choices, **arrays, variables=None if alike else variables)


def _distinct(labels: Ints) -> tuple[Ints, Ints]:
    """For each row, its index among the distinct rows; and those rows."""
    labels = np.ascontiguousarray(labels)
    sources, rows = numbered(labels.view(f"V{labels.shape[1]}").ravel().tolist())
    if len(rows) == len(labels):
        return np.arange(len(labels)), labels
    return np.array(sources), labels[rows]


def _sample_sizes(labels: Ints) -> list[tuple[int, ...]]:
    """The sizes of the two classes for each partly labelled table, and nothing for a whole one."""
    if np.count_nonzero(labels) == labels.size:
        return [()] * len(labels)
    sizes = np.column_stack([(labels < 0).sum(axis=1), (labels > 0).sum(axis=1)]).tolist()
    return [tuple(pair) if sum(pair) < labels.shape[1] else () for pair in sizes]


def _arrays(rows: Ints, masks: Ints, proofs: ProposedProofs, models: StackClassifiers | None) -> dict[str, Any]:
    """The proofs and classifiers of these rows on these terms, as the fields of an `AnswerStack`."""
    return {
        "masks": masks,
        "polynomials": proofs.polynomials.take(rows, axis=0).take(masks, axis=1).astype(np.int64),
        "witnesses": proofs.witnesses.take(rows, axis=0).astype(np.int64),
        "parameters": models and models.parameters.take(rows, axis=0).take(masks, axis=2),
        "log_tables": models and models.log_tables.take(rows, axis=0),
        "methods": FINDERS,
        "method_choices": proofs.finders.take(rows, axis=0),
    }


@lru_cache(maxsize=1024)
def _verdict(
    question: Question,
    variables: tuple[str, ...],
    upper: int,
    lower: int,
    least_sum: int,
    sizes: tuple[int, ...],
    notes: tuple[str, ...],
) -> Answer:
    """`least_sum` is 0 unless the weights were minimised, and `sizes` are those of `_sample_sizes`."""
    space = Space(variables)
    if upper == NO_UPPER_BOUND:
        return Answer("", space, Status.INSEPARABLE, bounds=(lower, None), question=question, notes=notes)
    return Answer(
        "",
        space,
        Status.SOLVED,
        upper if question.degree is None else question.degree,
        (lower, upper),
        question=question,
        objective=Objective(least_sum, least_sum, False, 1) if least_sum else None,
        notes=notes,
        # The rank of the terms would take many times as long as the answer, so their number stands in.
        chance=Chance.of(list(sizes), space.count_terms(upper), terms_is_bound=True)
        if sizes and upper
        else None,
    )


@cache
def _keep_freed_memory() -> None:
    """glibc hands freed memory back to the kernel unless it has seen a larger block freed. Without this,
    each stack of small tables faults its working arrays in afresh, which takes a tenth of the time."""
    np.empty(16 << 20, np.uint8)
