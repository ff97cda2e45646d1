"""A cheap upper bound: a decision list, with the sets of points held as decision diagrams."""

from contextlib import suppress
from dataclasses import replace

from oxidd.bdd import BDDFunction
from oxidd.util import DDMemoryError

from oracle.base.limits import Budget
from oracle.concepts.wide.diagram import Diagram
from oracle.search.bounds import Bounds
from oracle.search.decision_list import Sets, search_decision_list

_SECONDS = 2.0
_MOST_TERMS = 500
_GARBAGE_NODES = 100_000


def search_list(diagram: Diagram, variables: list[int], bounds: Bounds, budget: Budget) -> None:
    """`variables` are those that matter."""
    manager = diagram.manager
    literals: dict[int, BDDFunction] = {}
    for variable in sorted(variables, key=diagram.levels.__getitem__):
        test = manager.var(diagram.levels[variable])
        literals |= {2 * variable: ~test, 2 * variable + 1: test}
    collect_at = manager.approx_num_inner_nodes() + _GARBAGE_NODES

    def example(points: BDDFunction) -> dict[int, bool | None] | None:
        nonlocal collect_at
        if manager.approx_num_inner_nodes() > collect_at:
            manager.gc()
            collect_at = manager.num_inner_nodes() + _GARBAGE_NODES
        values = points.pick_cube()
        return None if values is None else dict(zip(diagram.order, values, strict=True))

    cost = 2e-6 + 1e-9 * sum(points.node_count() for points in diagram.classes)
    trial = replace(bounds, improved=None)
    with suppress(DDMemoryError):
        search_decision_list(Sets(diagram.classes, literals, example, cost), trial, _SECONDS, budget)
    manager.gc()
    # A list that is too slow to check must not displace a polynomial that can be checked.
    found = trial.polynomial
    if found and found is not bounds.polynomial and len(found.terms) <= _MOST_TERMS:
        bounds.record(found)
