"""Minimum hitting sets, for questions of the form "which few items must be chosen?".

An *item* is something to choose: a row to give up, a term to allow, a pair of variables to join. If a choice of
items leaves the concept inseparable, the witness names a *core*, as it is called in MaxSAT: a set of items of
which every good choice has at least one. An integer program picks a cheapest choice that *hits* every core so
far, by having an item of each. The exact solver then accepts that choice, or yields another core.

Every core is proved in integers and no weight needs a bound, so the cores' witnesses and a branching tree for
the 0/1 program make a certificate.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeAlias

import numpy as np

from oracle.answers.certificate import Node
from oracle.answers.question import Backend
from oracle.base.arithmetic.integers import Bools, Floats, Ints, largest, total
from oracle.base.errors import TimeLimitError
from oracle.base.limits import Budget
from oracle.check.optimum.branching import IntegerProgram, least_total
from oracle.search.linear.program import Domain, Program, Solution
from oracle.search.optimise.solvers.backends import solve_program
from oracle.search.optimise.solvers.branching import Proved, branch_and_bound, proof_of
from oracle.search.optimise.solvers.relaxation import FLOAT_RANGE, Relaxation, Relaxed, scaled_leaf

Core: TypeAlias = tuple[int, ...]


class HittingSet:
    """The cheapest choice of items that hits all `cores`, and has at most `caps[items]` of each set of items.

    `cores` says how many of its items each one needs. `bound` is the best lower bound on the cost so far.
    """

    def __init__(self, costs: Ints, backend: Backend) -> None:
        self.costs, self.backend = costs, backend
        self.cores: dict[Core, int] = {}
        self.caps: dict[Core, int] = {}
        self.bound = 0
        self._popularity = np.zeros(len(costs))
        self._shares = np.maximum(np.asarray(costs / max(largest(costs), 1), float), 1e-100)
        self._beyond_floats = total(costs) > FLOAT_RANGE
        self._root: Node | Floats | None = None

    def add(self, cores: Iterable[Core], all_but_one: bool = False) -> None:
        for core in cores:
            if core not in self.cores:
                self.cores[core] = len(core) - 1 if all_but_one else 1
                self._popularity[list(core)] += 1 / max(1, len(core))

    def favourite(self, items: Sequence[int]) -> int:
        """The item that hits the most cores for its cost, small cores counting for more."""
        return items[int(np.argmax(self._popularity[list(items)] / self._shares[list(items)]))]

    def proof(self, budget: Budget) -> tuple[Proved, list[Core]]:
        """A tree for the bound, with items as unknowns, and the cores that are its rows. It uses no cap."""
        proved, rows = proof_of(self._program(), self.bound, self._root, budget)
        cores = list(self.cores)
        return proved, [cores[row] for row in rows]

    def solve(self, domain: Domain, ceiling: int, budget: Budget) -> Solution:
        """Solve the integer program or its relaxation, and update `bound`, though not beyond the ceiling."""
        from scipy.sparse import csr_matrix

        if self._beyond_floats:
            return self._solve_exactly(domain, ceiling, budget)
        sets = [*self.cores, *self.caps]
        sizes = np.array([len(items) for items in sets], np.int64)
        signs = np.where(np.arange(len(sets)) < len(self.cores), 1, -1)
        used, columns = np.unique(np.concatenate(sets).astype(np.int64), return_inverse=True)
        matrix = csr_matrix((np.repeat(signs, sizes), columns, np.append(0, sizes.cumsum())))
        lower = signs * [*self.cores.values(), *self.caps.values()]
        program = Program(domain, self.costs[used], matrix, lower, np.ones(len(used)))
        solution = solve_program(program, self.backend, budget)
        self.bound = max(self.bound, solution.whole_bound(ceiling))
        if solution.values is None:
            return solution
        if domain is Domain.REAL:
            self._root = solution.duals
        return Solution(np.bincount(used, solution.values, len(self.costs)), solution.bound)

    def _solve_exactly(self, domain: Domain, ceiling: int, budget: Budget) -> Solution:
        """For costs so large that a solver in floating point cannot tell one of their sums from the next."""
        program, values = self._program(), np.zeros(len(self.costs))
        if domain is Domain.REAL:
            relaxation = Relaxation(program)
            found = relaxation.in_floats({}, budget)
            if not isinstance(found, Relaxed) or found.duals is None:
                return Solution()
            leaf = scaled_leaf(found.duals, relaxation.unit)
            if (bound := min(ceiling, -(-least_total(program, {}, leaf) // leaf.scale))) > self.bound:
                self.bound, self._root = bound, leaf
            values[relaxation.unknowns] = found.whole + found.fractions
            return Solution(values)
        try:
            proved = branch_and_bound(program, ceiling, budget)
        except TimeLimitError:
            return Solution(timed_out=True)
        self.bound = max(self.bound, proved.bound)
        if proved.solution is None:
            return Solution()
        values[list(proved.solution)] = list(proved.solution.values())
        return Solution(values)

    def _program(self) -> IntegerProgram:
        costs = {item: int(self.costs[item]) for item in sorted(set().union(*self.cores))}
        rows = [(dict.fromkeys(core, 1), least) for core, least in self.cores.items()]
        return IntegerProgram(rows, costs, dict.fromkeys(costs, (0, 1)))


class Problem(Protocol):
    """What `close_gap` needs from a search: its best cost so far, and new cores."""

    @property
    def value(self) -> int:
        """The cost of the best solution so far."""

    def cores(self, chosen: Bools, budget: Budget) -> list[Core]:
        """Cores that the chosen items miss. If there are none, the items suffice and the solution is kept."""

    def cuts(self, chosen: Floats) -> list[Core]:
        """Any cores that are cheap to find and on which a fractional choice sums to less than 1."""


def close_gap(problem: Problem, hitting: HittingSet, budget: Budget) -> None:
    """Work until the hitting set's bound meets the problem's value, or raise `LimitError`.

    Cores are far cheaper than integer programs, so each optimum is extended greedily to collect more.
    """
    chosen = np.zeros(len(hitting.costs), bool)
    while hitting.bound < problem.value:
        budget.check()
        cheapest = hitting.costs[chosen].sum() <= hitting.bound
        sufficed = not _collect(problem, hitting, chosen, budget)
        # A cheapest choice that suffices is optimal. The value may still be higher, if this is only a sample.
        if hitting.bound >= problem.value or (cheapest and sufficed):
            return
        solution = _relax(problem, hitting, budget.share(0.5))
        if hitting.bound < problem.value:
            solution = hitting.solve(Domain.BINARY, problem.value, budget.share(0.5))
        if solution.values is not None:
            chosen = solution.values > 0.5


def _collect(problem: Problem, hitting: HittingSet, chosen: Bools, budget: Budget) -> bool:
    """Add cores, and an item from each, until the choice suffices or a share of the time is up.

    False if the choice sufficed from the start.
    """
    turn, found = budget.share(0.3), False
    while (not found or turn.remaining) and (cores := problem.cores(chosen, budget)):
        found = True
        hitting.add(cores)
        for core in cores:
            if not chosen[list(core)].any():
                chosen[hitting.favourite(core)] = True
    return found


def _relax(problem: Problem, hitting: HittingSet, budget: Budget) -> Solution:
    """Add cuts to the linear relaxation until the problem finds no more."""
    solution = hitting.solve(Domain.REAL, problem.value, budget)
    while (
        solution.values is not None
        and hitting.bound < problem.value
        and (cuts := problem.cuts(solution.values))
    ):
        hitting.add(cuts)
        if not budget.remaining:
            break
        solution = hitting.solve(Domain.REAL, problem.value, budget)
    return solution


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
