"""Branch and bound that keeps its tree, with exact multipliers at every leaf, so that `verify` can follow it.

The integer solvers are far better at finding an optimum, but they give no proof. So they go first, and this
search then proves their bound on the rows that they needed. Floating point guides it, and no leaf is kept
before it holds in integers.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from oracle.answers.certificate import Node
from oracle.base.arithmetic.integers import Floats
from oracle.base.errors import LimitError
from oracle.base.limits import CERTIFICATE_NODES, Budget
from oracle.check.optimum.branching import IntegerProgram, Ranges, leaf_holds
from oracle.search.optimise.solvers.relaxation import FLOAT_RANGE, Relaxation, Relaxed, rounded_leaf


@dataclass(frozen=True, slots=True)
class Proved:
    """The `tree` shows that no solution costs less than `bound`. Any `solution` met costs just that."""

    bound: int
    tree: tuple[Node, ...]
    solution: dict[int, int] | None = None


def branch_and_bound(program: IntegerProgram, ceiling: int, budget: Budget) -> Proved:
    """Prove that no solution costs less than the ceiling, or else find the cheapest; or raise `LimitError`."""
    search, tree = _Search(program, ceiling), list[Node]()
    pending: list[tuple[Ranges, _Step | None]] = [({}, None)]
    while pending:
        budget.check()
        if len(tree) + len(pending) > CERTIFICATE_NODES:
            raise LimitError(f"the branching tree would pass the limit of {CERTIFICATE_NODES:,} nodes")
        narrowed, step = pending.pop()
        found = search.settle(narrowed, budget)
        if step is not None:
            search.learn(step, found)
        if isinstance(found, Node):
            tree.append(found)
            continue
        place = search.best_branch(found)
        unknown, at_most = search.relaxation.unknowns[place], int(found.whole[place])
        low, high = narrowed.get(unknown, program.ranges[unknown])
        tree.append(Node(unknown, at_most))
        pending.append((narrowed | {unknown: (at_most + 1, high)}, _Step(found, place, 1)))
        pending.append((narrowed | {unknown: (low, at_most)}, _Step(found, place, 0)))
    return Proved(search.bound, tuple(tree), search.solution)


def proof_of(
    program: IntegerProgram, bound: int, root: Node | Floats | None, budget: Budget, kept: int = 0
) -> tuple[Proved, list[int]]:
    """A tree for a solver's bound, and the rows that it needs after the first `kept`, numbered in that order.

    `root` is a leaf or the duals from a relaxation on the program's first rows. If it suffices, no time is
    needed.
    """
    leaf = rounded_leaf(program, {}, root, bound) if isinstance(root, np.ndarray) else root
    if leaf is not None and leaf_holds(program, {}, leaf, bound):
        proved = Proved(bound, (leaf,))
    else:
        proved = branch_and_bound(program, bound, budget)
    rows, tree = _without_idle_rows(program, proved.tree, kept)
    return replace(proved, tree=tree), rows


def _without_idle_rows(
    program: IntegerProgram, tree: tuple[Node, ...], kept: int
) -> tuple[list[int], tuple[Node, ...]]:
    """An unknown exists only while some row has it, so each one that is branched on keeps a row."""
    used = {row for node in tree for row in node.rows}.union(range(kept))
    if branched := {node.unknown for node in tree} - {None}:
        branched = branched.difference(*(program.rows[row][0] for row in used))
        for row, (coefficients, _) in enumerate(program.rows):
            if not branched.isdisjoint(coefficients):
                used.add(row)
                branched = branched.difference(coefficients)
    places = {row: place for place, row in enumerate(sorted(used))}
    renumbered = (replace(node, rows=tuple(places[row] for row in node.rows)) for node in tree)
    return list(places)[kept:], tuple(renumbered)


@dataclass(frozen=True, slots=True)
class _Step:
    """From a node's relaxation to a child's, by rounding the unknown in this place down (0) or up (1)."""

    parent: Relaxed
    place: int
    side: int


class _Search:
    """Branches are chosen by pseudocosts: how much rounding each unknown has raised the relaxation so far."""

    def __init__(self, program: IntegerProgram, ceiling: int) -> None:
        self.program, self.relaxation, self.bound = program, Relaxation(program), ceiling
        self.solution: dict[int, int] | None = None
        self._gains: Floats = np.zeros((2, len(program.costs)))
        self._trials: Floats = np.zeros((2, len(program.costs)))

    def settle(self, narrowed: Ranges, budget: Budget) -> Node | Relaxed:
        """A leaf for these ranges, or a fractional solution to branch on."""
        found = self.relaxation.in_floats(narrowed, budget)
        if isinstance(found, Relaxed) and found.duals is not None:
            self._offer(found)
            near = found.cost >= (self.bound - 1) * (1 - Fraction(1, 10**7))
            unit = self.relaxation.unit
            if near and (leaf := rounded_leaf(self.program, narrowed, found.duals, self.bound, unit)):
                return leaf
            if not found.fractions.any() or (near and self.bound > FLOAT_RANGE):
                found = None
        if found is not None:
            return found
        found = self.relaxation.exactly(narrowed, budget)
        if isinstance(found, Node):
            return found
        self._offer(found)
        return (
            found.leaf if found.leaf and leaf_holds(self.program, narrowed, found.leaf, self.bound) else found
        )

    def _offer(self, found: Relaxed) -> None:
        """Keep a whole solution that beats the bound."""
        if found.fractions.any():
            return
        values = dict(zip(self.relaxation.unknowns, found.whole.tolist(), strict=True))
        cost = sum(self.program.costs[j] * abs(value) for j, value in values.items())
        if cost < self.bound and all(
            sum(values[j] * entry for j, entry in row.items()) >= least for row, least in self.program.rows
        ):
            self.bound, self.solution = cost, values

    def learn(self, step: _Step, child: Node | Relaxed) -> None:
        reached = child.cost if isinstance(child, Relaxed) else Fraction(self.bound)
        distance = abs(step.side - step.parent.fractions[step.place])
        gain = (reached - step.parent.cost) / max(self.bound, 1)
        self._gains[step.side, step.place] += float(min(abs(gain), Fraction(1))) / max(distance, 0.1)
        self._trials[step.side, step.place] += 1

    def best_branch(self, found: Relaxed) -> int:
        usual = (self._gains.sum(axis=1, keepdims=True) + 1e-9) / (self._trials.sum(axis=1, keepdims=True) + 1)
        down, up = (self._gains + usual) / (self._trials + 1)
        return int((down * found.fractions * up * (1 - found.fractions)).argmax())
