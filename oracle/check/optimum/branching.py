"""Checks that a branching tree proves a lower bound on an integer program. It knows nothing of concepts.

Take multipliers y ≥ 0 for the rows A·v ≥ b, and a scale s ≥ 0. Every solution v has

    s·cost(v)  ≥  s·cost(v) − y·(A·v − b)  =  y·b + Σ_j (s·cost_j·|v_j| − (yA)_j·v_j).

Each summand depends on one unknown and bends only at 0, so it is least at 0 or at an end of that unknown's
range. A leaf holds if the least total is above s·(bound − 1). With s = 0 it shows that there is no solution at
all.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from oracle.answers.certificate import Node
from oracle.base.errors import ProofError
from oracle.base.limits import Budget

Row: TypeAlias = tuple[dict[int, int], int]
"""A coefficient for some of the unknowns, and the least that their weighted sum may be."""
Ranges: TypeAlias = dict[int, tuple[int, int]]
"""The least and the greatest value of some unknowns."""


@dataclass(frozen=True, slots=True)
class IntegerProgram:
    """Minimise Σ costs[j]·|v_j| over integers v that satisfy the `rows`. Each of the `ranges` includes 0."""

    rows: list[Row]
    costs: dict[int, int]
    ranges: Ranges


def check_tree(program: IntegerProgram, tree: Sequence[Node], bound: int, budget: Budget) -> None:
    """Raise `ProofError` unless the tree shows that no solution costs less than the bound."""
    pending: list[Ranges] = [{}]  # for each subtree to come, the ranges that the branches above it narrow
    for node in tree:
        budget.check()
        if not pending:
            raise ProofError("the certificate's tree goes on after its last leaf")
        narrowed = pending.pop()
        if node.unknown is not None:
            if node.unknown not in program.ranges or node != Node(node.unknown, node.at_most):
                raise ProofError("a branch of the certificate must name an unknown, and have no multipliers")
            low, high = narrowed.get(node.unknown, program.ranges[node.unknown])
            pending.append(narrowed | {node.unknown: (max(low, node.at_most + 1), high)})
            pending.append(narrowed | {node.unknown: (low, min(high, node.at_most))})
        elif not _is_leaf(node, len(program.rows)):
            raise ProofError(
                "a leaf of the certificate needs a scale and multipliers of at least 0, for its rows"
            )
        elif not leaf_holds(program, narrowed, node, bound):
            raise ProofError(f"a leaf of the certificate does not prove the bound {bound}")
    if pending:
        raise ProofError("the certificate's tree leaves a branch open")


def _is_leaf(node: Node, rows: int) -> bool:
    numbers = (node.scale, *node.rows, *node.multipliers)
    whole = all(type(number) is int and number >= 0 for number in numbers)
    return whole and len(node.rows) == len(node.multipliers) and max(node.rows, default=-1) < rows


def leaf_holds(program: IntegerProgram, narrowed: Ranges, leaf: Node, bound: int) -> bool:
    empty = any(low > high for low, high in narrowed.values())
    return empty or least_total(program, narrowed, leaf) > leaf.scale * (bound - 1)


def least_total(program: IntegerProgram, narrowed: Ranges, leaf: Node) -> int:
    """No solution within the ranges has a scale·cost below this."""
    total, pulls = 0, defaultdict[int, int](int, dict.fromkeys(narrowed, 0))
    for row, multiplier in zip(leaf.rows, leaf.multipliers, strict=True):
        coefficients, least = program.rows[row]
        total += multiplier * least
        for unknown, coefficient in coefficients.items():
            pulls[unknown] += multiplier * coefficient
    for unknown, pull in pulls.items():  # any other unknown adds 0 at best
        low, high = narrowed.get(unknown) or program.ranges[unknown]
        cost = leaf.scale * program.costs[unknown]
        at_ends = min(cost * abs(low) - pull * low, cost * abs(high) - pull * high)
        total += min(at_ends, 0) if low <= 0 <= high else at_ends
    return total
