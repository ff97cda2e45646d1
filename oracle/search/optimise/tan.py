"""Decide whether tree-augmented naive Bayes will do: has some separator of degree 2 pairs that form a forest?

Only degree 2 needs a search: below it no pair is needed, and above it none helps. The search is a hitting set
whose items are the pairs. A forest is grown greedily, by a pair from each new core. When it can grow no
further, an integer program picks other pairs; each cycle among those is forbidden, and it picks again.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from oracle.answers.answer import Answer, Obstruction, Status
from oracle.answers.proof.forests import Pair, trees_of
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Backend, Options, Question
from oracle.base.arithmetic.integers import Bools
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.concepts.kinds import Listed, ListedOrWide, is_wide
from oracle.concepts.table import Table
from oracle.concepts.truth_table import unpack_points
from oracle.search.least_degree import search
from oracle.search.linear.program import Domain
from oracle.search.linear.system import Dependency, Separator
from oracle.search.optimise.optimum import check_categorical, system_of, too_wide
from oracle.search.optimise.selection import FREE, Selection
from oracle.search.optimise.solvers.hitting import Core, HittingSet, shrunk

_MOST_KEYS = 100_000


@dataclass(frozen=True, slots=True)
class TreeResult:
    """A separator on a forest; or else obstructions, of which no forest has a pair from each."""

    polynomial: Polynomial | None = None
    obstructions: tuple[Obstruction, ...] = ()


def find_tree(concept: Listed, quadratic: Polynomial, backend: Backend, budget: Budget) -> TreeResult:
    """`quadratic` is a separator that may use any pairs."""
    search = _Search(concept, backend, budget)
    chosen: Bools | None = search.heaviest_forest(quadratic)
    while chosen is not None:
        if separator := search.grow(chosen, budget):
            with suppress(LimitError, MemoryError):  # a tree with a pair to spare is still an answer
                items = search.selection.items_of(separator.weights)
                separator = search.selection.pruned(items, budget.share(0.25)) or separator
            return TreeResult(search.system.polynomial(separator))
        chosen = search.next_forest(budget)
    return TreeResult(obstructions=tuple(search.obstructions))


class _Search:
    def __init__(self, concept: Listed, backend: Backend, budget: Budget) -> None:
        self.space, self._random = concept.space, np.random.default_rng(0)
        budget.reserve(20_000 * self.space.count_terms(2), "the terms of degree 2")
        self.system = system_of(concept, self.space.terms_up_to(2), budget)
        axes = [axis for axis, size in enumerate(self.space.sizes) if size > 1]
        self.pairs = list(combinations(axes, 2))
        self._item: dict[tuple[int, ...], int] = {pair: item for item, pair in enumerate(self.pairs)}
        owners = np.array([self._item.get(self.space.axes_of(term), FREE) for term in self.system.terms])
        self.selection = Selection(self.system, np.tile(owners, (2, self.system.width // len(owners))), budget)
        self.hitting = HittingSet(np.ones(len(self.pairs), np.int64), backend)
        self.obstructions: list[Obstruction] = []
        self._limit_pairs_among(axes)
        self._keys = self._random.permutation(self.system.keys())[:_MOST_KEYS]
        if isinstance(concept, Table):
            self._points = concept.values[self._keys // len(concept.classes)]
        else:
            self._points = unpack_points(self._keys, len(concept.variables))

    def heaviest_forest(self, quadratic: Polynomial) -> Bools:
        """A first guess: the pairs on which a separator leans most."""
        sizes: Counter[int] = Counter()
        for term, weights in zip(quadratic.terms, np.atleast_2d(quadratic.weights).T.tolist(), strict=True):
            if len(term) == 2:
                sizes[self._item[self.space.axes_of(term)]] += sum(map(abs, weights))
        forest: list[int] = []
        for item, _ in sizes.most_common():
            forest += [] if self._cyclic([*forest, item]) else [item]
        return self.selection.marked(forest)

    def grow(self, chosen: Bools, budget: Budget) -> Separator | None:
        """Add a pair from each new core to a forest, until it separates or every such pair closes a cycle."""
        while isinstance(result := self.selection.decide(chosen, budget), Dependency):
            core, keys = self._local_core(chosen, budget) or (self.selection.core(result), None)
            result = self.selection.tightened(core, budget, keys) or result
            core = self.selection.core(result)
            self.hitting.add([core])
            self.obstructions.append(Obstruction(tuple(self._pairs(core)), self.system.witness(result, None)))
            forest = np.flatnonzero(chosen).tolist()
            fitting = [item for item in core if not self._cyclic([*forest, item])]
            if not fitting:
                return None
            chosen[self.hitting.favourite(fitting)] = True
        return result

    def next_forest(self, budget: Budget) -> Bools | None:
        """The fewest pairs that hit every core and close no cycle, or None if there are none."""
        while True:
            solution = self.hitting.solve(Domain.BINARY, len(self.pairs), budget)
            if solution.bound == math.inf:
                return None
            if solution.values is None:
                raise solution.as_limit(budget)
            chosen = solution.values > 0.5
            items = np.flatnonzero(chosen).tolist()
            if not self._cyclic(items):
                return chosen
            while self._cyclic(items):
                cycle = shrunk(items, lambda part: part if self._cyclic(part) else None)
                self._limit_pairs_among(axis for pair in self._pairs(cycle) for axis in pair)
                items.remove(cycle[0])

    def _local_core(self, chosen: Bools, budget: Budget) -> tuple[Core, list[int]] | None:
        """A guess at a small core, and the keys of its rows.

        The rows are narrowed to those that agree on one axis after another, while they stay inseparable. An
        axis that is constant on them is in none of the core's pairs.
        """
        rows, found = np.arange(len(self._keys)), None
        for axis in self._random.permutation(len(self.space.sizes)):
            values = self._points[rows, axis]
            counts = np.bincount(values)
            for value in np.argsort(-counts)[: 2 * (counts.max() < len(rows))]:
                near = rows[values == value]
                keys = self._keys[near[: max(400, 3 * self.system.width)]].tolist()
                if keys and (core := self.selection.guessed_core(chosen, keys, budget)):
                    rows, found = near, (core, keys)
                    break
        return found

    def _limit_pairs_among(self, axes: Iterable[int]) -> None:
        """A forest has fewer pairs among any axes than there are axes."""
        ordered = sorted(set(axes))
        self.hitting.caps[tuple(self._item[pair] for pair in combinations(ordered, 2))] = len(ordered) - 1

    def _cyclic(self, items: list[int]) -> bool:
        return trees_of(self._pairs(items)) is None

    def _pairs(self, items: Sequence[int]) -> list[Pair]:
        return [self.pairs[item] for item in items]


def answer_tan(concept: ListedOrWide, options: Options, budget: Budget) -> Answer:
    check_categorical(concept, "a tree-augmented naive Bayes classifier")
    answer = replace(_search_up_to_two(concept, budget), question=options.question)
    if answer.degree != 2 or answer.polynomial is None:
        return answer
    if is_wide(concept):
        raise too_wide(concept, "naive Bayes will not do, and the search for a tree")
    try:
        found = find_tree(concept, answer.polynomial, options.backend, budget)
    except (LimitError, MemoryError) as limit:
        return replace(answer, status=Status.UNDECIDED, degree=None, reason=limit_reason(limit))
    if found.polynomial is not None:
        return replace(answer, polynomial=found.polynomial)
    return replace(answer, status=Status.INSEPARABLE, degree=None, obstructions=found.obstructions)


def _search_up_to_two(concept: ListedOrWide, budget: Budget) -> Answer:
    """The least degree if it is at most 2, and otherwise "inseparable". The best witness is kept."""
    answer = search(concept, Question(0), budget)
    while answer.status is Status.INSEPARABLE and not answer.conflicts and answer.bounds[0] <= 2:
        below, answer = answer, search(concept, Question(answer.bounds[0]), budget)
        if answer.bounds[0] < below.bounds[0] and answer.space == below.space:
            answer = replace(answer, witness=below.witness, bounds=(below.bounds[0], answer.bounds[1]))
    return answer
