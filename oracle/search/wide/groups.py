"""Groups of interchangeable variables that the gates do not show, found on a decision diagram."""

from collections import defaultdict
from collections.abc import Sequence

from oracle.base.limits import Budget
from oracle.concepts.space import Group
from oracle.concepts.wide.diagram import Diagram

_COMPARISONS = 24
"""A group is compared with only the latest of those that look like it, since there may be thousands."""


def merged_groups(diagram: Diagram, evident: Sequence[Group], budget: Budget) -> tuple[Group, ...]:
    """The formula's evident groups, less the irrelevant ones, merged where they are interchangeable."""
    alike: dict[object, list[Group]] = defaultdict(list)
    for group in sorted(evident, key=lambda group: diagram.levels[group.members[0]]):
        first = group.members[0]
        if is_irrelevant(diagram, first, budget):
            continue
        halves = (diagram.restricted({first: value}).classes for value in (0, 1))
        found = alike[frozenset(tuple(f.sat_count(len(diagram.order)) for f in half) for half in halves)]
        for index in reversed(range(len(found))[-_COMPARISONS:]):
            if joined := _joined(diagram, found[index], group, budget):
                found[index] = joined
                break
        else:
            found.append(group)
    groups = (
        Group(tuple(sorted(g.members)), tuple(sorted(g.negated))) for some in alike.values() for g in some
    )
    return tuple(sorted(groups, key=lambda group: group.members))


def is_irrelevant(diagram: Diagram, variable: int, budget: Budget) -> bool:
    budget.check()
    return diagram.restricted({variable: 0}).classes == diagram.classes


def _can_swap(diagram: Diagram, first: int, second: int, negated: bool, budget: Budget) -> bool:
    """Whether `first` is interchangeable with `second`, or with its negation."""
    budget.check()
    one_way = diagram.restricted({first: 0, second: not negated})
    return one_way.classes == diagram.restricted({first: 1, second: negated}).classes


def _joined(diagram: Diagram, one: Group, other: Group, budget: Budget) -> Group | None:
    """Neither group negates its first member."""
    for negated in (False, True):
        if _can_swap(diagram, one.members[0], other.members[0], negated, budget):
            flipped = set(other.members) - set(other.negated) if negated else other.negated
            return Group(one.members + other.members, (*one.negated, *flipped))
    return None
