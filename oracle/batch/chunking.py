"""The rules by which concepts are put into chunks, for local jobs and for the server alike.

Cheap concepts travel together, and a costly one alone. A chunk that fails is halved until the concept at
fault stands alone. `pipeline` applies these rules to concepts that it has read, and keeps their order.
`server.stream` applies them inside its workers, because its own process never parses a caller's concept.
"""

from collections.abc import Callable
from typing import Any

from oracle.answers.question import Detail, Method, Minimise, Model, Options
from oracle.answers.stack import MOST_VARIABLES
from oracle.base.arithmetic.sparse import stored
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.concepts.formula import Formula
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable
from oracle.report.lines import Item

CHUNK_COST = 2048.0
"""Costs are counted in six-variable truth tables. A chunk takes about a tenth of a second."""

_CLASSIFIER_COST = 1
_TABLE_COSTS = [
    max(1.0, (2 if n <= MOST_VARIABLES else 2.5) ** (n - 6)) for n in range(TRUTH_TABLE_VARIABLES + 1)
]
_STACKED_COSTS = [0.25] * 7 + _TABLE_COSTS[7 : MOST_VARIABLES + 1]
"""In a stack, least weights come with the degree. The smallest tables are often equal, and then solved once."""


def cost_of(options: Options) -> Callable[[Item], float]:
    """Return a function that guesses a concept's cost. It only decides what travels together."""
    question, classifier = options.question, _CLASSIFIER_COST * (options.detail is Detail.FULL)
    if (
        question.minimise in (Minimise.TERMS, Minimise.ERRORS)
        or question.all_degrees
        or question.model is Model.TAN
    ):
        factor = CHUNK_COST
    else:
        factor = 32 if question.minimise is Minimise.WEIGHTS or question.terms is not None else 1
    tables = [cost * factor + classifier for cost in _TABLE_COSTS]
    if options.method is Method.AUTO and (factor == 1 or question.asks_linear_weights):
        tables[: len(_STACKED_COSTS)] = [cost + classifier for cost in _STACKED_COSTS]
    return lambda item: (
        tables[len(item.variables)] if isinstance(item, TruthTable) else _plain_cost(item) * factor + classifier
    )


def _plain_cost(item: Item) -> float:
    if isinstance(item, Formula):
        return 20 + _TABLE_COSTS[min(len(item.variables), TRUTH_TABLE_VARIABLES)]
    return 200 + stored(item.values).size / 4 if isinstance(item, Table) else 1


def halves(chunk: Any) -> tuple[Any, Any]:
    """Split a sequence in the middle."""
    return chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]
