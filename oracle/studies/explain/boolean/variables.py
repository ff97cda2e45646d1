"""What each variable of a Boolean concept does: whether it matters, which way, and whether it is general.

Interchangeable variables behave alike, so each question is asked once for a group. The answer is read off a
lattice if the concept has one, and otherwise off its decision diagram.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.limits import Budget
from oracle.concepts.space import Group
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, pack_points
from oracle.concepts.wide.diagram import Diagram
from oracle.studies.explain.lattice import Lattice
from oracle.studies.explain.result import Step, Trend, Unateness

_Edge: TypeAlias = tuple[int, int]
"""Two points that differ in a group's first member alone, the one with the lower count first."""
_Steps: TypeAlias = tuple[_Edge | None, _Edge | None]
"""An edge on which the class rises from negative to positive, and one on which it falls, if there are such."""

_TRENDS = {
    (False, False): Trend.FLAT,
    (True, False): Trend.INCREASING,
    (False, True): Trend.DECREASING,
    (True, True): Trend.BINATE,
}


def irrelevant_variables(lattice: Lattice) -> tuple[int, ...]:
    """Return the variables that the concept does not depend on."""
    relevant = {
        member
        for axis, group in enumerate(lattice.groups)
        if not np.array_equal(*lattice.edges(lattice.labels, axis))
        for member in group.members
    }
    return tuple(variable for variable in range(len(lattice.variables)) if variable not in relevant)


def lattice_unateness(lattice: Lattice, budget: Budget) -> tuple[Unateness, ...]:
    """Find each variable's trend from a lattice."""

    def steps(axis: int) -> _Steps:
        budget.check()
        low, high = lattice.edges(lattice.labels, axis)
        change = high - low
        return _first_edge(lattice, axis, change == 2), _first_edge(lattice, axis, change == -2)

    return _unateness(len(lattice.variables), lattice.groups, map(steps, range(len(lattice.groups))))


def diagram_unateness(diagram: Diagram, groups: tuple[Group, ...], budget: Budget) -> tuple[Unateness, ...]:
    """Find each variable's trend from a decision diagram."""

    def edge(row: Ints | None, variable: int) -> _Edge | None:
        if row is None:
            return None
        upper = int(pack_points(row[None])[0]) | 1 << variable
        return upper ^ 1 << variable, upper

    def steps(group: Group) -> _Steps:
        budget.check()
        low, high = _halves(diagram, group)
        up, down = diagram.point(low.negative & high.positive), diagram.point(low.positive & high.negative)
        return edge(up, group.members[0]), edge(down, group.members[0])

    return _unateness(len(diagram.order), groups, map(steps, groups))


def _unateness(variables: int, groups: tuple[Group, ...], steps: Iterable[_Steps]) -> tuple[Unateness, ...]:
    """A group's counterexample is given for its first member; a swap turns it into any other's."""
    found = [Unateness(Trend.FLAT)] * variables
    for group, (up, down) in zip(groups, steps, strict=True):
        rises, falls, negated = up is not None, down is not None, set(group.negated)
        for member in group.members:
            found[member] = Unateness(_TRENDS[(falls, rises) if member in negated else (rises, falls)])
        if up and down:
            found[group.members[0]] = Unateness(Trend.BINATE, (Step(*up), Step(*reversed(down))))
    return tuple(found)


def _first_edge(lattice: Lattice, axis: int, marked: Bools) -> _Edge | None:
    """Two points at the ends of the first marked edge along an axis."""
    first = int(marked.argmax())
    if not marked.flat[first]:
        return None
    where = np.unravel_index(first, marked.shape)
    cell = int(np.ravel_multi_index(where, lattice.by_axis(lattice.labels, axis).shape))
    members, count = lattice.groups[axis].members, where[1]
    upper = lattice.point(cell) ^ 1 << members[count]
    return upper ^ 1 << members[0], upper


def lattice_general(lattice: Lattice, budget: Budget) -> tuple[int, ...]:
    """The general variables: those that take both values in both classes."""
    classes = [lattice.labels == label for label in (NEGATIVE, POSITIVE)]
    if not all(members.any() for members in classes):
        return ()
    special: set[int] = set()
    for axis, group in enumerate(lattice.groups):
        budget.check()
        if not all(end.any() for members in classes for end in lattice.edges(members, axis)):
            special.update(group.members)
    return tuple(variable for variable in range(len(lattice.variables)) if variable not in special)


def diagram_general(diagram: Diagram, groups: tuple[Group, ...], budget: Budget) -> tuple[int, ...]:
    """Find the variables in which no class is constant, from a decision diagram."""
    if not all(members.satisfiable() for members in diagram.classes):
        return ()
    special: set[int] = set()
    for group in groups:
        budget.check()
        if not all(part.satisfiable() for half in _halves(diagram, group) for part in half.classes):
            special.update(group.members)
    return tuple(variable for variable in range(len(diagram.order)) if variable not in special)


def _halves(diagram: Diagram, group: Group) -> tuple[Diagram, Diagram]:
    """The concept with the group's first member false, and with it true."""
    return diagram.restricted({group.members[0]: 0}), diagram.restricted({group.members[0]: 1})
