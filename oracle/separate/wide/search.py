"""The search on a formula of more variables than a truth table can list. The cheapest steps come first."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from oracle.answer.answer import Answer, Status
from oracle.answer.blank import blank_answer
from oracle.answer.families import named_family
from oracle.answer.question import Method, Question
from oracle.arithmetic.integers import Bools, Ints
from oracle.concept.formula import Formula
from oracle.concept.space import Group, Space
from oracle.concept.terms import Term
from oracle.concept.truth_table import pack_points
from oracle.concept.wide.diagram import Diagram, diagram_of, within_capacity
from oracle.concept.wide.listing import GRID_CELLS, coordinates, examples, grid_cells, grid_sizes, on_grid
from oracle.concept.wide.network import Network, network_of
from oracle.concept.wide.sampling import sampled_points
from oracle.concept.wide.sign_form import sign_form
from oracle.errors import LimitError
from oracle.limits import TRUTH_TABLE_VARIABLES, Budget, limit_reason
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.bounds import Bounds
from oracle.separate.cube.search import search_cube
from oracle.separate.grid.grid import Grid
from oracle.separate.grid.search import search_grid
from oracle.separate.rows.data import Family, Rows
from oracle.separate.rows.search import search_rows, separate_rows
from oracle.separate.wide.findings import Findings
from oracle.separate.wide.generation import Points
from oracle.separate.wide.groups import merged_groups
from oracle.separate.wide.lower import search_parities, search_windows
from oracle.separate.wide.peeling import Peeling

_SMALL_GRID = 1 << 18
"""A grid of up to this many cells is searched at once, with no diagram to reduce it further."""


def search_wide(formula: Formula, question: Question, budget: Budget, method: Method = Method.AUTO) -> Answer:
    """The unchecked answer to a question's `degree` or `terms`. A limit gives the bounds proved so far."""
    blank = blank_answer(formula, question)
    family = None if question.terms is None else named_family(blank.space, question.terms)
    found, reason = Findings(formula.variables, question.degree), None
    try:
        with within_capacity():
            network = network_of(formula, budget)
            if (listed := examples(network, budget)) is not None:
                _search_examples(listed, family, found, budget, method)
            elif method is Method.LP:
                _search_by_lp(network, family, found, budget)
            elif family is not None:
                _search_family(network, family, found, budget)
            else:
                _search_degree(network, found, budget)
    except (LimitError, MemoryError) as limit:
        reason = limit_reason(limit)
    if found.conflicts:
        return replace(blank, status=Status.INSEPARABLE, conflicts=tuple((point,) for point in found.conflicts))
    return found.answer(blank, reason)


def _search_examples(
    listed: tuple[Ints, Ints], family: list[Term] | None, found: Findings, budget: Budget, method: Method
) -> None:
    negative, positive = (pack_points(rows) for rows in listed)
    if conflicts := set(negative.tolist()) & set(positive.tolist()):
        found.conflicts = sorted(conflicts)
        return
    names, labels = np.concatenate([negative, positive]), np.repeat([0, 1], [len(negative), len(positive)])
    budget.reserve(16 * len(names) * len(found.variables), "listing the points")
    rows = Rows(Space(found.variables), np.concatenate(listed).astype(np.int64), labels, 2, names)
    if family is None:
        search_rows(rows, found.plain, budget, method)
    else:
        found.plain.record(separate_rows(rows, Family.of(family), budget, method))


def _search_family(network: Network, family: list[Term], found: Findings, budget: Budget) -> None:
    form = sign_form(network, budget)
    if form is not None and form.keys() <= set(family):
        found.plain.record(Polynomial.of(form))
    elif not _has_conflict(diagram := diagram_of(network, budget), found):
        found.plain.record(_packed(_single_variables(diagram, budget, Method.AUTO).separate(family)))


def _search_by_lp(network: Network, family: list[Term] | None, found: Findings, budget: Budget) -> None:
    """One program for each degree, whose rows come from the diagram. The formula's structure goes unused."""
    if _has_conflict(diagram := diagram_of(network, budget), found):
        return
    points = _single_variables(diagram, budget, Method.LP)
    if family is not None:
        found.plain.record(_packed(points.separate(family)))
    while family is None and not found.plain.settled:
        degree = found.plain.lower
        found.plain.record(_packed(points.separate(points.space.terms_up_to(degree), degree)))


def _single_variables(diagram: Diagram, budget: Budget, method: Method) -> Points:
    return Points(diagram, [Group((variable,)) for variable in range(len(diagram.order))], budget, method)


def _packed(proof: Polynomial | Witness) -> Polynomial | Witness:
    """A proof on groups of one variable each, as one on the variables."""
    return replace(proof, points=pack_points(proof.points)) if isinstance(proof, Witness) else proof


def _search_degree(network: Network, found: Findings, budget: Budget) -> None:
    if len(ends := sampled_points(network, budget)) == 2:
        found.plain.record(Witness(0, pack_points(ends), np.ones(2, np.int64)))
    if (form := sign_form(network, budget)) is not None:
        found.plain.record(Polynomial.of(form))
    if len(ends) == 2:
        search_windows(network, ends, found.plain, budget)
    if found.settled and network.total:  # else a conflict may still outrank the witness
        return
    cells, diagram = grid_cells(network.groups), None
    if cells > GRID_CELLS:
        diagram = diagram_of(network, budget)
    elif cells > _SMALL_GRID or any(gate.quota is None for gate in network.gates.values()):
        with suppress(LimitError):  # the grid will do, so a diagram is worth only a little
            diagram = diagram_of(network, Budget(min(budget.remaining / 4, 2.0), min(budget.memory, 1 << 26)))
    if diagram is None:
        _search_evident_grid(network, found, budget)
    elif not _has_conflict(diagram, found):
        search_parities(diagram, found.plain, budget)
        if not found.settled:
            _search_diagram(network, diagram, found, budget)


def _has_conflict(diagram: Diagram, found: Findings) -> bool:
    if (point := diagram.point(diagram.negative & diagram.positive)) is not None:
        found.conflicts = pack_points(point[None]).tolist()
    return point is not None


def _search_evident_grid(network: Network, found: Findings, budget: Budget) -> None:
    groups = network.groups
    members = sum(len(group.members) for group in groups)
    counted = found.count_in(groups, expandable=members <= TRUTH_TABLE_VARIABLES)
    classes = on_grid(network, groups, budget)
    if len(both := np.flatnonzero(classes.all(axis=0))[:1]):
        found.conflicts = pack_points(
            found.space.representatives(coordinates(both, grid_sizes(groups)))
        ).tolist()
    else:
        _search_listed(classes, groups, counted, budget)


def _search_diagram(network: Network, diagram: Diagram, found: Findings, budget: Budget) -> None:
    groups = merged_groups(diagram, network.groups, budget)
    counted = found.count_in(groups, expandable=True)
    peeling = Peeling.of(diagram, found.space, budget)
    if (witness := peeling.lift_witness(None)) is not None:
        counted.record(witness)
    core = [groups[axis] for axis in peeling.core]
    lifting = partial(
        counted.through, peeling.lift_polynomial, lambda w: peeling.lift_witness(w) or w, peeling.gain
    )
    if found.settled:
        return
    if not peeling.liftable:
        raise LimitError(
            f"{peeling.gain:,} variables each flip the label, which makes the proof too long to check"
        )
    if grid_cells(core) <= GRID_CELLS:
        with lifting() as inner:
            _search_listed(on_grid(network, core, budget, peeling.base), core, inner, budget)
        return
    points = Points(peeling.diagram, core, budget)
    # At the degree of the polynomial in hand only a witness is missing, unless that cannot be written out.
    for ceiling in (found.plain.upper or math.inf, math.inf):
        if not found.settled:
            with lifting() as inner:
                points.search(inner, ceiling - peeling.gain)


def _search_listed(classes: Bools, groups: Sequence[Group], bounds: Bounds, budget: Budget) -> None:
    grid = Grid(grid_sizes(groups), classes[1].astype(np.int8) - classes[0])
    with bounds.through(lambda p: p, lambda w: replace(w, points=coordinates(w.points, grid.sizes))) as inner:
        if grid.is_cube:
            search_cube(grid.labels, inner, budget)
        else:
            search_grid(grid, inner, budget)
