"""From a stream of concepts to stacks of small truth tables, and from their checked proofs to answers."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from oracle.answer.answer import Answer, Status
from oracle.answer.overfitting import Chance
from oracle.answer.question import LEAST_DEGREE, Detail, Method, Options, Question
from oracle.answer.stack import MOST_VARIABLES, AnswerStack
from oracle.arithmetic.integers import Ints
from oracle.arithmetic.transforms import degrees_of_masks, masks_by_degree
from oracle.check.classifier.stack import StackClassifiers, recognising
from oracle.check.stack import NO_UPPER_BOUND, proved
from oracle.concept.formula import Formula
from oracle.concept.space import Space
from oracle.concept.truth_table import TruthTable, default_variables
from oracle.concept.variants import variants
from oracle.construct.stack import construct_stack
from oracle.errors import InputError
from oracle.formats.as_concept import Item, as_concept
from oracle.separate.stack.proposals import FINDERS, ProposedProofs, search_stack

_MOST_GATES = 1000
_RUN_POINTS = 1 << 17
"""A stack of this many points stays in the processor's cache."""
_RUN_SECONDS = 0.05
"""Answers are held back no longer than this, plus one item, for a slow source."""
_FEWEST_TABLES = 16
"""Fewer tables go one by one, which gives tidier proofs in about the same time."""
_LONG_RUN = 256
"""In a run of so many items speed counts for more, and even the sizes with few tables are stacked."""


def runs_of_small(items: Iterable[Item]) -> Iterator[list[Item]]:
    """The items in runs, with small formulas listed. A run ends with any item that is not a small table."""
    run: list[Item] = []
    points, deadline = 0, time.monotonic() + _RUN_SECONDS
    try:
        for given in items:
            item = given if type(given) is TruthTable else _listed_if_small(given)
            run.append(item)
            small = type(item) is TruthTable and len(item.variables) <= MOST_VARIABLES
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
    if isinstance(item, Formula) and len(item.variables) <= MOST_VARIABLES and len(item.gates) <= _MOST_GATES:
        return item.truth_table()
    return item


def answer_stacks(run: list[Item], options: Options) -> Iterator[tuple[list[int], AnswerStack]]:
    """Checked answers for the items that the stacked search settles, with their places in the run."""
    sizes: defaultdict[int, dict[int, TruthTable]] = defaultdict(dict)
    for place, item in enumerate(run):
        if type(item) is TruthTable and not item.conflicts:
            sizes[len(item.variables)][place] = item
    for n, placed in sizes.items():
        if stack_height(n, len(run if len(run) >= _LONG_RUN else placed), options):
            tables = list(placed.values())
            labels = np.concatenate([table.labels for table in tables]).reshape(len(tables), -1)
            places = np.array(list(placed))
            for rows, stack in answer_labels(labels, tables, options):
                yield places[rows].tolist(), stack


def stack_height(n: int, count: int, options: Options) -> int:
    """How many of so many tables on n variables make a stack; 0 if they are better answered one by one.

    A stack answers only about degrees, and never under `Method.LP`, where OR-Tools alone may propose.
    """
    plain = options.question == Question(options.question.degree) and options.method is Method.AUTO
    if not (0 < n <= MOST_VARIABLES and count >= _FEWEST_TABLES and plain):
        return 0
    return math.ceil(count / math.ceil((count << n) / _RUN_POINTS))


def answer_labels(
    labels: Ints, tables: list[TruthTable], options: Options
) -> Iterator[tuple[Ints, AnswerStack]]:
    """Which rows of `labels` are settled, with their checked answers. `tables` give variables and notes.

    Each degree has a stack of its own, or one table of a high degree would widen the arrays of all.
    """
    _keep_freed_memory()
    asked, keep = options.question.degree, options.detail is not Detail.DEGREE
    proofs = search_stack(labels, asked, keep, options.budget())
    solved = proofs.upper != NO_UPPER_BOUND
    settled = proofs.lower == proofs.upper if asked is None else solved | (proofs.lower > asked)
    settled &= proved(labels, proofs)
    models = construct_stack(proofs.polynomials) if options.detail is Detail.FULL else None
    if models is not None:
        settled &= ~solved | (recognising(labels, models, proofs.upper) & (proofs.upper > 0))

    for upper in np.unique(proofs.upper[settled]).tolist():
        rows = np.flatnonzero(settled & (proofs.upper == upper))
        kinds: dict[tuple[int, tuple[str, ...], tuple[str, ...], tuple[int, ...]], int] = {}
        choices = [
            kinds.setdefault((lower, tables[row].variables, tables[row].notes, sizes), len(kinds))
            for row, lower, sizes in zip(
                rows.tolist(), proofs.lower[rows].tolist(), _sample_sizes(labels[rows]), strict=True
            )
        ]
        verdicts = (
            _verdicts(asked, upper, lower, len(names), notes, sizes)(Space(names))
            for lower, names, notes, sizes in kinds
        )
        stack = AnswerStack(tuple(verdicts), choices)
        yield rows, _with_arrays(stack, rows, proofs, models) if keep else stack


def _sample_sizes(labels: Ints) -> list[tuple[int, ...]]:
    """The sizes of the two classes for each partly labelled table, and nothing for a whole one."""
    if labels.all():
        return [()] * len(labels)
    sizes = np.column_stack([(labels < 0).sum(axis=1), (labels > 0).sum(axis=1)]).tolist()
    return [tuple(pair) if sum(pair) < labels.shape[1] else () for pair in sizes]


def _with_arrays(
    stack: AnswerStack, rows: Ints, proofs: ProposedProofs, models: StackClassifiers | None
) -> AnswerStack:
    """The stack with the proofs and classifiers of these rows, which all have one upper bound."""
    n = proofs.polynomials.shape[1].bit_length() - 1
    masks = masks_by_degree(n)[: (degrees_of_masks(n) <= max(0, proofs.upper[rows[0]])).sum()]
    return replace(
        stack,
        masks=masks,
        polynomials=proofs.polynomials[rows].take(masks, axis=1).astype(np.int64),
        witnesses=proofs.witnesses[rows].astype(np.int64),
        parameters=None if models is None else models.parameters[rows].take(masks, axis=2),
        log_tables=None if models is None else models.log_tables[rows],
        methods=FINDERS,
        method_choices=proofs.finders[rows],
    )


@lru_cache(maxsize=256)
def _verdicts(
    asked: int | None, upper: int, lower: int, n: int, notes: tuple[str, ...], sizes: tuple[int, ...]
) -> Callable[[Space], Answer]:
    """Makes the verdict for any space of n variables. Each of a netlist's cuts has a space of its own."""
    question, space = LEAST_DEGREE if asked is None else Question(asked), Space(default_variables(n))
    verdict = Answer("", space, Status.INSEPARABLE, bounds=(lower, None), question=question, notes=notes)
    if upper != NO_UPPER_BOUND:
        degree = upper if asked is None else asked
        verdict = replace(verdict, status=Status.SOLVED, degree=degree, bounds=(lower, upper))
        if sizes and upper:
            # The rank of the terms would take many times as long as the answer, so their number stands in.
            chance = Chance.of(list(sizes), space.count_terms(upper), terms_is_bound=True)
            verdict = replace(verdict, chance=chance)
    return variants(verdict, "space")


@cache
def _keep_freed_memory() -> None:
    """glibc hands freed memory back to the kernel unless it has seen a larger block freed. Without this,
    each stack of small tables faults its working arrays in afresh, which takes a tenth of the time."""
    np.empty(16 << 20, np.uint8)
