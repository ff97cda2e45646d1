"""From a stream of concepts to stacks of small truth tables, and from their checked proofs to answers."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from oracle.answers.answer import Answer, Objective, Status
from oracle.answers.overfitting import Chance
from oracle.answers.question import Backend, Basis, Detail, Method, Minimise, Model, Options, Question
from oracle.answers.stack import (
    MOST_VARIABLES,
    AnswerStack,
    StackCertificates,
    is_small_formula,
    masks_up_to,
    numbered,
)
from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.errors import InputError
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.check.stack import NO_UPPER_BOUND, StackClassifiers, least_sums, proved, recognising
from oracle.concepts.formats.as_concept import Item, as_concept
from oracle.concepts.space import Space
from oracle.concepts.truth_table import TruthTable
from oracle.construct.stack import construct_stack
from oracle.search.stack.proposals import FINDERS, ProposedProofs, search_stack

_STACK_POINTS = 1 << 17
"""A stack of this many points stays in the processor's cache."""
_RUN_POINTS = 4 * _STACK_POINTS
"""A run has room for several stacks, since its tables may be of several sizes, and many may be equal."""
_RUN_COSTS = [max(32, 1 << n) if n <= MOST_VARIABLES else _RUN_POINTS for n in range(TRUTH_TABLE_VARIABLES + 1)]
_RUN_SECONDS = 0.05
"""Answers are held back no longer than this, plus one item, for a slow source."""


def runs_of_small(items: Iterable[Item]) -> Iterator[list[Item]]:
    """The items in runs, each of which ends with any item that is too large for a stack."""
    run: list[Item] = []
    points, deadline = 0, time.monotonic() + _RUN_SECONDS
    try:
        for item in items:
            if type(item) is TruthTable:
                points += _RUN_COSTS[len(item.variables)]
            else:
                with suppress(InputError):  # reported when the item's turn comes
                    item = as_concept(item)
                points += _RUN_COSTS[len(item.variables)] if is_small_formula(item) else _RUN_POINTS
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
    groups: defaultdict[tuple[int, int], dict[int, TruthTable]] = defaultdict(dict)
    for_formulas = MOST_VARIABLES if options.detail is Detail.DEGREE else 1
    for place, item in enumerate(run):
        highest = MOST_VARIABLES
        if type(item) is not TruthTable and is_small_formula(item):
            item, highest = item.truth_table(), for_formulas
        if type(item) is TruthTable and not item.conflicts:
            groups[len(item.variables), highest][place] = item
    for (n, highest), placed in groups.items():
        if 0 < n <= MOST_VARIABLES:
            tables, places = list(placed.values()), list(placed)
            labels = np.frombuffer(b"".join([table.labels.tobytes() for table in tables]), np.int8)
            for rows, stack in answer_labels(labels.reshape(len(tables), -1), tables, options, highest):
                yield rows if len(tables) == len(run) else [places[row] for row in rows], stack


def _suits_stacks(options: Options) -> bool:
    """Whether the question is about degrees or least linear weights, and names no solver that must propose."""
    question = options.question
    if question.terms is not None or question.model is not Model.POLYNOMIAL or options.method is Method.LP:
        return False
    if question.minimise is not Minimise.WEIGHTS:
        return question.minimise is None
    linear = question.degree in (None, 1) and not question.all_degrees
    return linear and question.basis is Basis.BINARY and options.backend is Backend.ORTOOLS


def fits_stack(table: TruthTable, options: Options) -> bool:
    """Whether tables like this one can be answered in a stack, and need not go one by one."""
    return 0 < len(table.variables) <= MOST_VARIABLES and _suits_stacks(options)


def answer_labels(
    labels: Ints, tables: list[TruthTable], options: Options, highest: int = MOST_VARIABLES
) -> Iterator[tuple[list[int], AnswerStack]]:
    """Which rows of `labels` are settled up to the `highest` degree, with their checked answers.

    `tables` give variables and notes. No table here has a conflict, so the rule for conflicts changes only the
    question on record. Equal rows are solved once. Each degree has a stack of its own, or one table of a high
    degree would widen the arrays of all.
    """
    _keep_freed_memory()
    question, n = options.question, len(tables[0].variables)
    highest = 1 if question.optimises else highest
    if question.degree is not None and min(question.degree, n) > highest:
        return
    sources, distinct = _distinct(labels)
    height = math.ceil(len(distinct) / math.ceil(distinct.size / _STACK_POINTS))
    for first in range(0, len(distinct), height):
        (rows,) = (sources // height == first // height).nonzero()
        found = _solve(distinct[first : first + height], options, highest)
        own = sources[rows] - first
        for upper in sorted(set(found.proofs.upper[found.settled].tolist())):
            chosen = (found.settled & (found.proofs.upper == upper))[own]
            places = rows[chosen].tolist()
            yield places, _stack(found, own[chosen], [tables[place] for place in places], options)


def _distinct(labels: Ints) -> tuple[Ints, Ints]:
    """For each row, its index among the distinct rows; and those rows."""
    labels = np.ascontiguousarray(labels)
    sources, rows = numbered(labels.view(f"V{labels.shape[1]}").ravel().tolist())
    if len(rows) == len(labels):
        return np.arange(len(labels)), labels
    return np.array(sources), labels[rows]


class _Solved(NamedTuple):
    """What was found for some tables. It has passed every check in the rows that are `settled`.

    `least_sums` are 0 where the weights were not minimised.
    """

    labels: Ints
    settled: Bools
    proofs: ProposedProofs
    least_sums: Ints
    certificates: StackCertificates | None = None
    models: StackClassifiers | None = None


def _solve(labels: Ints, options: Options, highest: int) -> _Solved:
    asked = options.question.degree
    proofs = search_stack(labels, asked, highest, options.detail is not Detail.DEGREE, options.budget())
    solved = proofs.upper != NO_UPPER_BOUND
    settled = proofs.lower == proofs.upper if asked is None else solved | (proofs.lower > asked)
    sums, certificates, models = np.zeros(len(labels), np.int64), None, None
    if not np.count_nonzero(settled):
        return _Solved(labels, settled, proofs, sums)
    settled &= proved(labels, proofs)
    if options.question.optimises:
        sums = least_sums(labels, proofs.polynomials, certificates := proofs.certificates())
        settled &= (sums > 0) | ~solved
    if options.detail is Detail.FULL:
        models = construct_stack(proofs.polynomials)
        settled &= recognising(labels, models, proofs.upper) | ~solved
    return _Solved(labels, settled, proofs, sums, certificates, models)


def _stack(found: _Solved, rows: Ints, tables: list[TruthTable], options: Options) -> AnswerStack:
    """The answers for these tables, from the `rows` that are theirs. All have the same upper bound."""
    upper, variables = int(found.proofs.upper[rows[0]]), [table.variables for table in tables]
    claims = [
        found.proofs.lower[rows].tolist(),
        found.least_sums[rows].tolist(),
        _sample_sizes(found.labels, rows),
        [table.notes for table in tables],
    ]
    choices, examples = [0] * len(rows), [0]
    if not all(map(_all_equal, claims)):
        choices, examples = numbered(list(zip(*claims, strict=True)))
    verdicts = [
        _verdict(options.question, variables[0], upper, *[each[row] for each in claims]) for row in examples
    ]
    arrays = (
        {} if options.detail is Detail.DEGREE else _arrays(found, rows, masks_up_to(len(variables[0]), upper))
    )
    return AnswerStack(
        tuple(verdicts), choices, **arrays, variables=None if _all_equal(variables) else variables
    )


def _all_equal(values: list[Any]) -> bool:
    return values.count(values[0]) == len(values)


def _sample_sizes(labels: Ints, rows: Ints) -> list[tuple[int, ...]]:
    """For each of these rows, the sizes of its two classes if it is partly labelled, or else nothing."""
    if np.count_nonzero(labels) == labels.size:
        return [()] * len(rows)
    labels = labels[rows]
    sizes = np.column_stack([(labels < 0).sum(axis=1), (labels > 0).sum(axis=1)]).tolist()
    return [tuple(pair) if sum(pair) < labels.shape[1] else () for pair in sizes]


def _arrays(found: _Solved, rows: Ints, masks: Ints) -> dict[str, Any]:
    """The proofs and classifiers of these rows on these terms, as the fields of an `AnswerStack`."""
    proofs, models = found.proofs, found.models
    return {
        "masks": masks,
        "polynomials": proofs.polynomials.take(rows, axis=0).take(masks, axis=1).astype(np.int64),
        "witnesses": proofs.witnesses.take(rows, axis=0).astype(np.int64),
        "parameters": models and models.parameters.take(rows, axis=0).take(masks, axis=2),
        "log_tables": models and models.log_tables.take(rows, axis=0),
        "methods": FINDERS,
        "method_choices": proofs.finders.take(rows, axis=0),
        "certificates": found.certificates.select(rows)
        if found.certificates and found.least_sums[rows[0]]
        else None,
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
    """The answer without its name, proof and classifier. `sizes` are those of `_sample_sizes`."""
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
