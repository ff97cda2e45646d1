"""Put the shortest witness that a brief search finds into an answer, or into a stack of answers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.examples import example_classes, example_values, rows_of_lines
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.trade import is_trade
from oracle.answers.proof.witness import Witness
from oracle.answers.stack import AnswerStack
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.check.stack import NO_UPPER_BOUND, StackProofs, proved
from oracle.concepts.formula import Formula
from oracle.concepts.games import is_game
from oracle.concepts.kinds import Concept, ListedOrWide, conflicts_of
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable, pack_points, unpack_points
from oracle.concepts.wide.listing import examples
from oracle.concepts.wide.network import network_of
from oracle.search.rows.data import Rows
from oracle.search.short.few_rows import shorter_witnesses, trade_in_rows
from oracle.search.short.formula_trades import trade_in_formula
from oracle.search.short.listed_trades import EXHAUSTIVE_VARIABLES, NO_TRADE, smallest_trades, trade_in_table

_SHARE, _LEAST_SECONDS = 0.05, 1.0
"""The searches stop by counting their work. Should that take long, they get this part of the time limit."""
_FEW_POINTS = 512
"""A truth table with so few labelled points is searched as a list of rows."""


def shortened(answer: Answer, concept: ListedOrWide, written: Concept, budget: Budget) -> Answer:
    """The unchecked answer with a witness that is easier to read, if one is found.

    `written` is the concept before it was listed. If that is a game's formula and the witness is against a
    higher degree than 1, the answer gets a `trade` beside it.
    """
    witness = answer.witness
    if witness is None or not witness.degree:
        return answer
    if isinstance(concept, Table) and conflicts_of(concept):  # two such rows would pass for a witness
        return answer
    budget = budget.part(max(_LEAST_SECONDS, _SHARE * budget.time_limit))
    with suppress(LimitError, MemoryError):
        if isinstance(concept, Table):
            distinct = np.union1d(concept.point_ids, rows_of_lines(concept, witness.points))
            for shorter in shorter_witnesses(Rows.of(concept, budget).select(distinct), witness, budget):
                answer = replace(answer, witness=shorter)
        elif witness.degree > 1:
            if isinstance(written, Formula) and is_game(written):
                return replace(answer, trade=_trade(concept, answer.space, budget))
        elif not (is_trade(witness) and len(witness.points) == 4):
            if trade := _trade(concept, answer.space, budget):
                return replace(answer, witness=trade)
            for shorter in _on_fewer_points(concept, answer.space, witness, budget):
                answer = replace(answer, witness=shorter)
    return answer


def _trade(concept: TruthTable | Formula, space: Space, budget: Budget) -> Witness | None:
    """Two points against two, as counts if the space has groups."""
    if (points := _trade_points(concept, budget)) is None:
        return None
    points = np.sort(points)
    if space.grouped:
        points = space.points_of(unpack_points(points, len(space.variables)))
    return Witness(1, points, np.ones(4, np.int64), method=Finder.TRADE)


def _trade_points(concept: TruthTable | Formula, budget: Budget) -> Ints | None:
    if isinstance(concept, TruthTable):
        if len(concept.variables) <= EXHAUSTIVE_VARIABLES or np.count_nonzero(concept.labels) > _FEW_POINTS:
            return trade_in_table(concept.labels, budget)
        rows = Rows.of(concept, budget)
    elif (listed := examples(network := network_of(concept, budget), budget)) is None:
        return trade_in_formula(network, budget)
    else:
        points, labels = np.concatenate(listed).astype(np.int64), np.repeat([0, 1], list(map(len, listed)))
        rows = Rows(concept.space, points, labels, 2, pack_points(points))
    return None if (trade := trade_in_rows(rows)) is None else trade.points


def _on_fewer_points(
    concept: ListedOrWide, space: Space, witness: Witness, budget: Budget
) -> Iterator[Witness]:
    """Witnesses on some of this one's points, if it has more than the terms can need."""
    if space.boolean and len(witness.points) > len(space.variables) + 2:
        budget.reserve(16 * len(witness.points) * len(space.variables), "listing the points")
        points, labels = (each(concept, space, witness.points) for each in (example_values, example_classes))
        yield from shorter_witnesses(
            Rows(space, points, labels.astype(np.int64), 2, witness.points), witness, budget
        )


def with_trades(stack: AnswerStack, places: list[int], labels_at: Callable[[int], Ints]) -> AnswerStack:
    """The stack with a checked trade in place of each longer witness against degree 1, where there is one.

    Each row has a place, for which `labels_at` gives its truth table. Few rows need that: a table that is not
    unate has its trade already.
    """
    against_one = [verdict.bounds[0] == 2 for verdict in stack.verdicts]
    if stack.witnesses is None or stack.method_choices is None or not any(against_one):
        return stack
    (rows,) = ((stack.witnesses.sum(axis=1) != 4) & np.take(against_one, stack.choices)).nonzero()
    if not len(rows):
        return stack
    labels = np.array([labels_at(places[row]) for row in rows.tolist()])
    trades, weights = smallest_trades(labels), np.zeros(labels.shape)
    np.put_along_axis(weights, trades, 1, axis=1)
    claims = StackProofs(np.full(len(rows), 2), np.full(len(rows), NO_UPPER_BOUND), 0 * weights, weights)
    found = (trades[:, 0] != NO_TRADE) & proved(labels, claims)
    witnesses, choices = stack.witnesses.copy(), stack.method_choices.copy()
    witnesses[rows[found]], choices[rows[found], 1] = weights[found], stack.methods.index(Finder.TRADE)
    return replace(stack, witnesses=witnesses, method_choices=choices)
