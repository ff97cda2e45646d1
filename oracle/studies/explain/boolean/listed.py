"""The structure of a Boolean concept: from its points, from counts within groups, or from its diagram."""

from oracle.concepts.formula import Formula
from oracle.concepts.space import Group
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, UNLABELLED, TruthTable, interchangeable
from oracle.concepts.wide.diagram import Diagram, diagram_of, within_capacity
from oracle.concepts.wide.listing import grid_cells
from oracle.concepts.wide.network import network_of
from oracle.search.wide.groups import merged_groups
from oracle.studies.explain.boolean.variables import (
    diagram_general,
    diagram_unateness,
    irrelevant_variables,
    lattice_general,
    lattice_unateness,
)
from oracle.studies.explain.components import lattice_components
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.geodesics import cube_detour
from oracle.studies.explain.lattice import Lattice
from oracle.studies.explain.result import Part, Region, Trend, Unateness

_LABELS = (NEGATIVE, POSITIVE)


def add_truth_table(draft: Draft, table: TruthTable) -> None:
    """Add the structure of a truth table to the draft."""
    lattice = Lattice.of_table(table)
    add_lattice(draft, lattice, interchangeable(table.labels, (group.members[0] for group in lattice.groups)))


def add_lattice(draft: Draft, lattice: Lattice, groups: tuple[Group, ...]) -> None:
    """Add the structure of a concept whose points, or counts within groups, are listed."""
    add_symmetry(draft, irrelevant_variables(lattice), groups)
    draft.add(
        regions=tuple(Region(lattice.size_of(label)) for label in _LABELS),
        unlabelled=lattice.size_of(UNLABELLED),
    )
    with draft.attempt(Part.GENERALITY):
        draft.add(general=lattice_general(lattice, draft.budget))
    with draft.attempt(Part.UNATENESS):
        add_unateness(draft, lattice_unateness(lattice, draft.budget))
    if not add_unate_regions(draft):
        with draft.attempt(Part.COMPONENTS, Part.GEODETIC):
            for label, count in enumerate(lattice_components(lattice, draft.budget)):
                draft.add_components(label, count)
            _add_geodesics(draft, lattice)


def add_symmetry(draft: Draft, irrelevant: tuple[int, ...], groups: tuple[Group, ...]) -> None:
    """Add the irrelevant and the interchangeable variables."""
    idle = set(irrelevant)
    swappable = tuple(group for group in groups if len(group.members) > 1 and group.members[0] not in idle)
    draft.add(irrelevant=irrelevant, interchangeable=swappable)


def add_unateness(draft: Draft, found: tuple[Unateness, ...]) -> None:
    """Add each variable's trend. Only with every point labelled do unate variables make a unate concept."""
    draft.add(unateness=found)
    if draft.explanation.unlabelled == 0:
        draft.add(unate=all(entry.trend is not Trend.BINATE for entry in found))


def add_unate_regions(draft: Draft) -> bool:
    """Records that each class of a unate concept is connected and geodetic (Jaeger 2003, section 4).

    Returns whether the concept is known to be unate. If it is not, nothing is recorded.
    """
    if not draft.explanation.unate or draft.explanation.unlabelled != 0:
        return False
    for label, region in enumerate(draft.explanation.regions):
        draft.amend_region(label, components=int(region.size != 0), geodetic=True)
    return True


def _add_geodesics(draft: Draft, lattice: Lattice) -> None:
    for label in (label for label, region in enumerate(draft.explanation.regions) if region.components == 1):
        if not lattice.is_cube:
            draft.omit("the concept is too wide to list", Part.GEODETIC)
            return
        with draft.attempt(Part.GEODETIC):
            cells = cube_detour(lattice.labels == _LABELS[label], draft.budget)
            draft.amend_region(label, geodetic=cells is None, detour=cells and tuple(map(lattice.point, cells)))


_MOST_CELLS = 1 << 22
"""The largest grid of counts that is listed."""


def add_wide_formula(draft: Draft, formula: Formula) -> None:
    """Add the structure of a formula too wide to list: by counts within groups, else by decision diagram."""
    parts, groups = [Part.SYMMETRY, Part.UNATENESS, Part.GENERALITY], draft.answer.space.groups
    groups = groups and _upright(groups)
    if draft.linear and draft.answer.degree and formula.negative is None:
        draft.add(regions=(Region(), Region()), unlabelled=0)
        add_unate_regions(draft)
    else:
        parts += [Part.COMPONENTS, Part.GEODETIC]
    with draft.attempt(*parts), within_capacity():
        if groups is None or grid_cells(groups) > _MOST_CELLS:
            network = network_of(formula, draft.budget)
            diagram = diagram_of(network, draft.budget)
            # As in a truth table, a point with both labels counts as unlabelled.
            diagram = diagram.with_classes(
                diagram.negative & ~diagram.positive, diagram.positive & ~diagram.negative
            )
            groups = _upright(merged_groups(diagram, network.groups, draft.budget))
            if grid_cells(groups) > _MOST_CELLS:
                _add_diagram(draft, diagram, groups)
                return
        add_lattice(draft, Lattice.of_formula(formula, groups, draft.budget), groups)


def _upright(groups: tuple[Group, ...]) -> tuple[Group, ...]:
    """The same groups, counted so that no first member is negated."""
    return tuple(
        Group(group.members, tuple(sorted({*group.members} - {*group.negated})))
        if group.members[0] in group.negated
        else group
        for group in groups
    )


def _add_diagram(draft: Draft, diagram: Diagram, groups: tuple[Group, ...]) -> None:
    count = len(diagram.order)
    sizes = [members.sat_count(count) for members in diagram.classes]
    relevant = {member for group in groups for member in group.members}
    add_symmetry(draft, tuple(i for i in range(count) if i not in relevant), groups)
    draft.add(regions=tuple(map(Region, sizes)), unlabelled=(1 << count) - sum(sizes))
    with draft.attempt(Part.GENERALITY), within_capacity():
        draft.add(general=diagram_general(diagram, groups, draft.budget))
    with draft.attempt(Part.UNATENESS), within_capacity():
        add_unateness(draft, diagram_unateness(diagram, groups, draft.budget))
    if not add_unate_regions(draft):
        draft.omit("the concept is too wide to list, even by counts in groups", Part.COMPONENTS, Part.GEODETIC)
