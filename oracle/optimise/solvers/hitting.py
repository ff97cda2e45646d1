"""Least hitting sets, for questions of the form "which few things must be chosen?".

Each witness names a *core*: things of which one at least must be chosen. An integer program picks a
cheapest set that hits every core so far; the exact solver then accepts it or yields another witness.
Every core is proved in integers and no weight needs a bound, so only the 0/1 program is taken on trust.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeAlias

import numpy as np

from oracle.answer.question import Backend
from oracle.arithmetic.integers import Bools, Floats, Ints
from oracle.limits import Budget
from oracle.optimise.solvers.program import Kind, Outcome, Program, solve_program

Core: TypeAlias = tuple[int, ...]


class Cover:
    """Items with costs; cores to hit; and quotas: sets of items of which only so many may be chosen."""

    def __init__(self, costs: Ints, backend: Backend) -> None:
        self.costs, self.backend = costs, backend
        self.cores: dict[Core, None] = {}
        self.quotas: dict[Core, int] = {}
        self.bound = 0
        self._popularity = np.zeros(len(costs))

    def add(self, cores: Iterable[Core]) -> None:
        for core in cores:
            if core not in self.cores:
                self.cores[core] = None
                self._popularity[list(core)] += 1 / max(1, len(core))

    def favourite(self, items: Sequence[int]) -> int:
        """The item that hits the most cores for its cost, small cores counting for more."""
        return items[int(np.argmax(self._popularity[list(items)] / self.costs[list(items)]))]

    def solve(self, kind: Kind, ceiling: int, budget: Budget) -> Outcome:
        """The integer program or its relaxation. Raises `bound`, though not above the ceiling."""
        from scipy.sparse import csr_matrix

        sets = [*self.cores, *self.quotas]
        sizes = np.array([len(items) for items in sets], np.int64)
        signs = np.where(np.arange(len(sets)) < len(self.cores), 1, -1)
        used, columns = np.unique(np.concatenate(sets).astype(np.int64), return_inverse=True)
        matrix = csr_matrix((np.repeat(signs, sizes), columns, np.append(0, sizes.cumsum())))
        lower = signs * [*[1] * len(self.cores), *self.quotas.values()]
        program = Program(kind, self.costs[used], matrix, lower, np.ones(len(used)))
        outcome = solve_program(program, self.backend, budget)
        self.bound = max(self.bound, outcome.whole_bound(ceiling))
        if outcome.values is None:
            return outcome
        return Outcome(np.bincount(used, outcome.values, len(self.costs)), outcome.bound)


class Problem(Protocol):
    @property
    def value(self) -> int:
        """The cost of the best solution so far."""

    def cores(self, chosen: Bools, budget: Budget) -> list[Core]:
        """Cores that the chosen items miss. If there are none, the items suffice and the solution is kept."""

    def cuts(self, chosen: Floats) -> list[Core]:
        """Any cores that are cheap to find and on which a fractional choice sums to less than 1."""


def close_gap(problem: Problem, cover: Cover, budget: Budget) -> None:
    """Work until the cover's bound meets the problem's value, or raise `LimitError`.

    Cores are far cheaper than integer programs, so each optimum is extended greedily to collect more.
    """
    chosen = np.zeros(len(cover.costs), bool)
    while cover.bound < problem.value:
        budget.check()
        cheapest = cover.costs[chosen].sum() <= cover.bound
        sufficed = not _collect(problem, cover, chosen, budget)
        # A cheapest choice that suffices ends the search even if the value is higher, as it is on a sample.
        if cover.bound >= problem.value or (cheapest and sufficed):
            return
        outcome = _relax(problem, cover, budget.share(0.5))
        if cover.bound < problem.value:
            outcome = cover.solve(Kind.BINARY, problem.value, budget.share(0.5))
        if outcome.values is not None:
            chosen = outcome.values > 0.5


def _collect(problem: Problem, cover: Cover, chosen: Bools, budget: Budget) -> bool:
    """Add to the chosen items until they suffice, or for a part of the time. False if they did already."""
    turn, found = budget.share(0.3), False
    while (not found or turn.remaining) and (cores := problem.cores(chosen, budget)):
        found = True
        cover.add(cores)
        for core in cores:
            if not chosen[list(core)].any():
                chosen[cover.favourite(core)] = True
    return found


def _relax(problem: Problem, cover: Cover, budget: Budget) -> Outcome:
    """Add cuts to the linear relaxation until the problem finds no more."""
    outcome = cover.solve(Kind.REAL, problem.value, budget)
    while outcome.values is not None and cover.bound < problem.value and (cuts := problem.cuts(outcome.values)):
        cover.add(cuts)
        if not budget.remaining:
            break
        outcome = cover.solve(Kind.REAL, problem.value, budget)
    return outcome


def shrunk(items: Sequence[int], test: Callable[[list[int]], Sequence[int] | None]) -> list[int]:
    """A subset that passes the test and from which no item can be taken. Earlier items are taken first.

    The test returns None for a set that fails, and otherwise the part of it that it needed.
    """
    needed: list[int] = []
    open_items, step = list(items), 1
    while open_items:
        used = test(needed + open_items[step:])
        if used is not None:
            kept = set(used)
            open_items, step = [item for item in open_items[step:] if item in kept], 2 * step
        elif step > 1:
            step //= 2
        else:
            needed.append(open_items.pop(0))
    return needed
