"""The structure of a formula that is too wide to list: by counts within groups, else by decision diagram."""

from oracle.concepts.formula import Formula
from oracle.concepts.space import Group
from oracle.concepts.wide.diagram import Diagram, diagram_of, within_capacity
from oracle.concepts.wide.listing import grid_cells
from oracle.concepts.wide.network import network_of
from oracle.search.wide.groups import merged_groups
from oracle.studies.explain.boolean.listed import add_lattice, add_symmetry, add_unate_regions, add_unateness
from oracle.studies.explain.boolean.variables import diagram_general, diagram_unateness
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.lattice import Lattice
from oracle.studies.explain.result import Part, Region

_MOST_CELLS = 1 << 22
"""The largest grid of counts that is listed."""


def add_wide_formula(draft: Draft, formula: Formula) -> None:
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
