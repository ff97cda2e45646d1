"""The majority rule for conflicts: among equal rows the commonest label stays, and on a tie none does.

A Boolean point that has both labels is a tie. The rule leaves no choice, so it is checked by applying it again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.check.wide.gates import checked_network
from oracle.check.wide.points import classes_on_grid, listed_points
from oracle.concepts.formula import Formula, Gate, Op
from oracle.concepts.kinds import Concept, ListedOrWide, WideFormula, is_wide, without
from oracle.concepts.table import Table, distinct_rows
from oracle.concepts.truth_table import TruthTable, pack_points, point_text
from oracle.concepts.wide.listing import grid_cells
from oracle.concepts.wide.network import Network

_MOST_POINTS = 1 << 16
"""The most points with both labels that are listed for a wide concept that is not a list of examples."""
_SMALL_GRID = 1 << 18


@dataclass(frozen=True, slots=True)
class Majority:
    """The lines or points that the rule sets aside, in increasing order, and the concept without them.

    A table cannot be empty. If every row is set aside, any constant will do for the rest, and `rest` is the
    first row alone, which is just as easy to separate.
    """

    set_aside: tuple[int, ...]
    rest: ListedOrWide


def apply_majority(concept: ListedOrWide, budget: Budget) -> Majority:
    """Set aside every example whose label is not strictly the commonest at its point.

    Raises:
        InputError: a wide concept has too many points with both labels to list.
    """
    if is_wide(concept):
        return _of_wide(concept, budget)
    if isinstance(concept, TruthTable):
        set_aside = tuple(sorted(concept.conflicts))
    else:
        set_aside = tuple(concept.lines[_outvoted(concept)].tolist())
    if not set_aside:
        return Majority((), concept)
    return Majority(
        set_aside, without(concept, set_aside[1:] if leaves_nothing(concept, set_aside) else set_aside)
    )


def listed_set_aside(concept: Concept, budget: Budget) -> tuple[int, ...] | None:
    """What the rule sets aside, where that is quick to tell; None for a formula that would take a search."""
    if not isinstance(concept, Formula):
        return apply_majority(concept, budget).set_aside
    if concept.negative is None:
        return ()
    listed = listed_points(checked_network(concept, budget), budget)
    return None if listed is None else _shared_points(*listed)


def leaves_nothing(concept: Concept, set_aside: Sequence[int]) -> bool:
    """Whether these are all the lines of a table."""
    return isinstance(concept, Table) and len(set_aside) == len(concept.labels)


def check_set_aside(concept: ListedOrWide, claimed: Sequence[int], budget: Budget) -> ListedOrWide:
    """The rest of the concept. Raises `ProofError` unless the rule sets aside just what is claimed."""
    try:
        majority = apply_majority(concept, budget)
    except InputError as fault:
        raise ProofError(str(fault)) from None
    if tuple(claimed) == majority.set_aside:
        return majority.rest
    if not (disputed := set(claimed) ^ set(majority.set_aside)):
        raise ProofError("what is set aside must be listed once each, in increasing order")
    first = min(disputed)
    name = f"line {first}" if concept.space.tabular else f"point {point_text(first, len(concept.variables))}"
    if first in majority.set_aside:
        raise ProofError(f"the majority rule sets {name} aside, but the answer does not")
    raise ProofError(f"the answer sets {name} aside, but the majority rule does not")


def _outvoted(table: Table) -> Bools:
    """Which rows have a label that is not strictly the commonest among the rows equal to them."""
    firsts, kinds, votes = distinct_rows(table)
    rows, points = len(table.labels), table.point_ids[firsts]
    most = np.zeros(rows, votes.dtype)
    np.maximum.at(most, points, votes)
    leads = votes == most[points]
    wins = leads & (np.bincount(points[leads], minlength=rows)[points] == 1)
    return np.asarray(~wins[kinds])


def _of_wide(formula: WideFormula, budget: Budget) -> Majority:
    if formula.negative is None or (network := checked_network(formula, budget)).negative == ~network.positive:
        return Majority((), formula)
    if (listed := listed_points(network, budget)) is None:
        both = _points_with_both_labels(network, formula, budget)
        return Majority(both, WideFormula(_without_overlap(formula, formula.negative)) if both else formula)
    if not (shared := set(both := _shared_points(*listed))):
        return Majority((), formula)
    kept = [rows[[point not in shared for point in pack_points(rows).tolist()]] for rows in listed]
    return Majority(both, WideFormula(_listing(formula, *kept)))


def _shared_points(negatives: Ints, positives: Ints) -> tuple[int, ...]:
    return tuple(sorted(set(pack_points(negatives).tolist()) & set(pack_points(positives).tolist())))


def _listing(formula: Formula, negatives: Ints, positives: Ints) -> Formula:
    """The formula that labels just these rows of 0/1 values. Its form is that of a list of examples."""
    n = len(formula.variables)
    gates = [Gate(Op.NOT, (variable,)) for variable in range(n)]
    outputs = []
    for rows in (negatives, positives):
        first = n + len(gates)
        gates += [Gate(Op.AND, tuple(nodes)) for nodes in (np.arange(n) + n * (rows == 0)).tolist()]
        outputs.append(n + len(gates))
        gates.append(Gate(Op.OR, tuple(range(first, outputs[-1]))))
    return replace(formula, gates=tuple(gates), negative=outputs[0], positive=outputs[1])


def _without_overlap(formula: Formula, negative: int) -> Formula:
    one_label = len(formula.variables) + len(formula.gates)
    added = (
        Gate(Op.XOR, (negative, formula.positive)),
        Gate(Op.AND, (negative, one_label)),
        Gate(Op.AND, (formula.positive, one_label)),
    )
    return replace(formula, gates=formula.gates + added, negative=one_label + 1, positive=one_label + 2)


def _points_with_both_labels(network: Network, formula: Formula, budget: Budget) -> tuple[int, ...]:
    from oracle.check.wide.diagrams import checked_diagram
    from oracle.check.wide.groups import check_groups
    from oracle.concepts.wide.diagram import within_capacity

    if grid_cells(groups := network.groups) <= _SMALL_GRID:
        check_groups(formula, groups, budget)
        if not classes_on_grid(network, groups, budget).all(axis=0).any():
            return ()
    points: list[int] = []
    with within_capacity():
        diagram = checked_diagram(network, budget)
        left = diagram.negative & diagram.positive
        while (cube := left.pick_cube()) is not None:
            budget.check()
            if len(points) + (1 << cube.count(None)) > _MOST_POINTS:
                raise InputError(
                    f"more than {_MOST_POINTS:,} points have both labels, too many to list as set aside",
                    formula.name,
                )
            bits = [
                (0, 1 << variable) if value is None else (value << variable,)
                for variable, value in zip(diagram.order, cube, strict=True)
            ]
            points += map(sum, product(*bits))
            taken = diagram.manager.true()
            for level, value in reversed(list(enumerate(cube))):
                if value is not None:
                    taken &= diagram.manager.var(level) if value else ~diagram.manager.var(level)
            left &= ~taken
    return tuple(sorted(points))
