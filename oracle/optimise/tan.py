"""Tree-augmented naive Bayes: is there a separator of degree 2 whose pairs of axes form a forest?

The items are the pairs. A forest that hits every core so far is grown greedily; when it can grow no
further, an integer program picks another, and is told of each cycle that it closes.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from oracle.answer.answer import Obstruction
from oracle.answer.question import Backend
from oracle.answer.verify_optimum import Pair, trees_of
from oracle.concept.integers import Bools
from oracle.concept.kinds import space_of
from oracle.concept.table import Table
from oracle.concept.truth_table import TruthTable
from oracle.errors import LimitError
from oracle.limits import Budget
from oracle.optimise.hitting import Cover, shrunk
from oracle.optimise.program import Kind
from oracle.optimise.selection import FREE, Selection
from oracle.optimise.systems import share, system_of
from oracle.proof.polynomial import Polynomial
from oracle.separate.system import Dependency, Separator


def find_tree(
    concept: TruthTable | Table, backend: Backend, budget: Budget
) -> Polynomial | tuple[Obstruction, ...]:
    """A separator on a forest, or obstructions that no forest meets. The concept's degree must be 2."""
    search = _Search(concept, backend, budget)
    chosen: Bools | None = np.zeros(len(search.pairs), bool)
    while chosen is not None:
        if separator := search.grow(chosen, budget):
            with suppress(LimitError):  # a tree with a pair to spare is still an answer
                items = search.selection.items_of(separator.weights)
                separator = search.selection.pruned(items, share(budget, 0.25)) or separator
            return search.system.polynomial(separator)
        chosen = search.next_forest(budget)
    return tuple(search.obstructions)


class _Search:
    def __init__(self, concept: TruthTable | Table, backend: Backend, budget: Budget) -> None:
        space = space_of(concept)
        self.system = system_of(concept, space.terms_up_to(2), budget)
        self.pairs = list(combinations([axis for axis, size in enumerate(space.sizes) if size > 1], 2))
        item = {pair: index for index, pair in enumerate(self.pairs)}
        owners = np.array([item.get(space.axes_of(term), FREE) for term in self.system.terms])  # type: ignore[arg-type]
        self.selection = Selection(self.system, np.tile(owners, (2, self.system.width // len(owners))), budget)
        self.cover = Cover(np.ones(len(self.pairs), np.int64), backend)
        self._limit_pairs_among({axis for pair in self.pairs for axis in pair})
        self.obstructions: list[Obstruction] = []

    def grow(self, chosen: Bools, budget: Budget) -> Separator | None:
        """Add a pair from each new core to a forest, until it separates or every such pair closes a cycle."""
        while isinstance(result := self.selection.decide(chosen, budget), Dependency):
            result = self.selection.tightened(result, budget)
            core = self.selection.core(result)
            self.cover.add([core])
            self.obstructions.append(Obstruction(tuple(self._pairs(core)), self.system.witness(result, None)))
            forest = self._pairs(np.flatnonzero(chosen).tolist())
            fitting = [item for item in core if trees_of([*forest, self.pairs[item]]) is not None]
            if not fitting:
                return None
            chosen[self.cover.favourite(fitting)] = True
        return result

    def next_forest(self, budget: Budget) -> Bools | None:
        """The fewest pairs that hit every core and close no cycle, or None if there are none."""
        while True:
            outcome = self.cover.solve(Kind.BINARY, len(self.pairs), budget)
            if outcome.bound == math.inf:
                return None
            if outcome.values is None:
                budget.check()
                raise LimitError("the integer solver stopped without a result")
            chosen = outcome.values > 0.5
            items = np.flatnonzero(chosen).tolist()
            if self._cyclic(items) is None:
                return chosen
            while self._cyclic(items):
                cycle = shrunk(items, self._cyclic)
                self._limit_pairs_among({axis for pair in self._pairs(cycle) for axis in pair})
                items.remove(cycle[0])

    def _limit_pairs_among(self, axes: set[int]) -> None:
        """A forest has fewer pairs among any axes than there are axes."""
        among = tuple(item for item, pair in enumerate(self.pairs) if axes.issuperset(pair))
        self.cover.quotas[among] = len(axes) - 1

    def _cyclic(self, items: list[int]) -> list[int] | None:
        return items if trees_of(self._pairs(items)) is None else None

    def _pairs(self, items: Sequence[int]) -> list[Pair]:
        return [self.pairs[item] for item in items]
