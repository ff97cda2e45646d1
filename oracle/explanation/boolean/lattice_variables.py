"""What each variable of a Boolean concept does: whether it matters, which way, and whether it is general."""

from collections.abc import Iterator

import numpy as np

from oracle.answer.explanation import Step, Trend, Unateness
from oracle.arithmetic.integers import Bools
from oracle.concept.space import Group
from oracle.concept.truth_table import NEGATIVE, POSITIVE
from oracle.concept.wide.listing import coordinates
from oracle.explanation.lattice import Lattice
from oracle.limits import Budget

_TRENDS = {
    (False, False): Trend.FLAT,
    (True, False): Trend.INCREASING,
    (False, True): Trend.DECREASING,
    (True, True): Trend.BINATE,
}


def irrelevant_variables(lattice: Lattice) -> tuple[int, ...]:
    relevant = {
        member
        for axis, group in enumerate(lattice.groups)
        if not np.array_equal(*lattice.edges(lattice.labels, axis))
        for member in group.members
    }
    return tuple(variable for variable in range(len(lattice.variables)) if variable not in relevant)


def unateness(lattice: Lattice, budget: Budget) -> tuple[Unateness, ...]:
    """A group's counterexample is given for its first member; a swap turns it into any other's."""
    found = [Unateness(Trend.FLAT)] * len(lattice.variables)
    for axis, group in enumerate(lattice.groups):
        budget.check()
        low, high = lattice.edges(lattice.labels, axis)
        change = high - low
        up, down = (_first_cell(lattice, axis, change == jump) for jump in (2, -2))
        for member, entry in trends(group, up is not None, down is not None):
            found[member] = entry
        if up is not None and down is not None:
            steps = Step(*_edge(lattice, axis, up)), Step(*reversed(_edge(lattice, axis, down)))
            found[group.members[0]] = Unateness(Trend.BINATE, steps)
    return tuple(found)


def trends(group: Group, rises: bool, falls: bool) -> Iterator[tuple[int, Unateness]]:
    """Each member's trend, given whether the class ever rises and ever falls with the group's count."""
    negated = set(group.negated)
    for member in group.members:
        yield member, Unateness(_TRENDS[(falls, rises) if member in negated else (rises, falls)])


def _first_cell(lattice: Lattice, axis: int, edges: Bools) -> int | None:
    """The lower end of the first marked edge."""
    first = int(edges.argmax())
    if not edges.flat[first]:
        return None
    where = np.unravel_index(first, edges.shape)
    return int(np.ravel_multi_index(where, lattice.by_axis(lattice.labels, axis).shape))


def _edge(lattice: Lattice, axis: int, cell: int) -> tuple[int, int]:
    """A point of the cell and one of the next cell up, differing in the group's first member."""
    members = lattice.groups[axis].members
    count = int(coordinates(np.array([cell]), lattice.sizes)[0, axis])
    upper = lattice.point(cell) ^ 1 << members[count]
    return upper ^ 1 << members[0], upper


def general_variables(lattice: Lattice, budget: Budget) -> tuple[int, ...]:
    """Those that take both values in both classes."""
    classes = [lattice.labels == label for label in (NEGATIVE, POSITIVE)]
    if not all(members.any() for members in classes):
        return ()
    special: set[int] = set()
    for axis, group in enumerate(lattice.groups):
        budget.check()
        if not all(end.any() for members in classes for end in lattice.edges(members, axis)):
            special.update(group.members)
    return tuple(variable for variable in range(len(lattice.variables)) if variable not in special)
