"""What each variable of a wide formula does, read off the two halves of its decision diagram."""

from collections.abc import Iterable

from oracle.answer.explanation import Step, Trend, Unateness
from oracle.concept.space import Group
from oracle.concept.truth_table import pack_points
from oracle.concept.wide.diagram import Diagram
from oracle.explanation.boolean.lattice_variables import trends
from oracle.limits import Budget


def diagram_unateness(diagram: Diagram, groups: Iterable[Group], budget: Budget) -> tuple[Unateness, ...]:
    """A group's counterexample is given for its first member."""
    found = [Unateness(Trend.FLAT)] * len(diagram.order)
    for group in groups:
        budget.check()
        first = group.members[0]
        low, high = _halves(diagram, first)
        up, down = diagram.point(low.negative & high.positive), diagram.point(low.positive & high.negative)
        for member, entry in trends(group, up is not None, down is not None):
            found[member] = entry
        if up is not None and down is not None:
            bit = 1 << first
            rise, fall = (int(pack_points(row[None])[0]) | bit for row in (up, down))
            found[first] = Unateness(Trend.BINATE, (Step(rise ^ bit, rise), Step(fall, fall ^ bit)))
    return tuple(found)


def diagram_general(diagram: Diagram, groups: Iterable[Group], budget: Budget) -> tuple[int, ...]:
    if not all(members.satisfiable() for members in diagram.classes):
        return ()
    special: set[int] = set()
    for group in groups:
        budget.check()
        if not all(part.satisfiable() for half in _halves(diagram, group.members[0]) for part in half.classes):
            special.update(group.members)
    return tuple(variable for variable in range(len(diagram.order)) if variable not in special)


def _halves(diagram: Diagram, variable: int) -> tuple[Diagram, Diagram]:
    return diagram.restricted({variable: 0}), diagram.restricted({variable: 1})
