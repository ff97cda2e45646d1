"""The structure of a truth table or a wide formula, cheapest parts first.

A unate concept and its complement are geodetically connected (Ekin, Hammer and Kogan, as cited by Jaeger
2003, section 4), so for such a concept no search is needed.
"""

import math

from oracle.answer.explanation import Part, Region, Trend, Unateness
from oracle.concept.formula import Formula
from oracle.concept.space import Group
from oracle.concept.symmetry import interchangeable
from oracle.concept.truth_table import NEGATIVE, POSITIVE, UNLABELLED, TruthTable
from oracle.explain.components import lattice_components
from oracle.explain.draft import Draft
from oracle.explain.geodesics import cube_detour
from oracle.explain.lattice import Lattice
from oracle.explain.lattice_variables import general_variables, irrelevant_variables, unateness
from oracle.explain.threshold import Threshold, relevant_literals

_MOST_CELLS = 1 << 22
"""The largest grid of counts on which a wide formula is listed."""

_LABELS = (NEGATIVE, POSITIVE)
_LISTED_PARTS = (Part.SYMMETRY, Part.UNATENESS, Part.GENERALITY, Part.COMPONENTS, Part.GEODETIC)


def add_truth_table(draft: Draft, table: TruthTable) -> None:
    lattice = Lattice.of_table(table)
    _add_lattice(draft, lattice, interchangeable(table.labels, (group.members[0] for group in lattice.groups)))


def add_wide_formula(draft: Draft, formula: Formula) -> None:
    space, polynomial = draft.answer.space, draft.answer.polynomial
    if space.groups is not None and math.prod(space.sizes) <= _MOST_CELLS:
        with draft.attempt(*_LISTED_PARTS):
            _add_lattice(draft, Lattice.of_formula(formula, space, draft.budget), space.groups)
    elif draft.linear and polynomial is not None and formula.negative is None:
        _add_threshold(draft, Threshold.of(space, polynomial))
    else:
        draft.omit("the concept is too wide to list, even by counts within groups", *_LISTED_PARTS)


def _add_lattice(draft: Draft, lattice: Lattice, groups: tuple[Group, ...]) -> None:
    _add_symmetry(draft, irrelevant_variables(lattice), groups)
    draft.add(
        regions=tuple(Region(lattice.size_of(label)) for label in _LABELS),
        unlabelled=lattice.size_of(UNLABELLED),
    )
    with draft.attempt(Part.GENERALITY):
        draft.add(general=general_variables(lattice, draft.budget))
    complete = draft.explanation.unlabelled == 0
    with draft.attempt(Part.UNATENESS):
        found = unateness(lattice, draft.budget)
        draft.add(unateness=found)
        if complete:
            draft.add(unate=all(entry.trend is not Trend.BINATE for entry in found))
    if complete and draft.explanation.unate:
        for label, region in enumerate(draft.explanation.regions):
            draft.amend_region(label, components=int(region.size != 0), geodetic=True)
        return
    with draft.attempt(Part.COMPONENTS, Part.GEODETIC):
        for label, count in enumerate(lattice_components(lattice, draft.budget)):
            draft.amend_region(label, components=count, geodetic=None if count == 1 else count == 0)
        _add_geodesics(draft, lattice)


def _add_symmetry(draft: Draft, irrelevant: tuple[int, ...], groups: tuple[Group, ...]) -> None:
    idle = set(irrelevant)
    swappable = tuple(group for group in groups if len(group.members) > 1 and group.members[0] not in idle)
    draft.add(irrelevant=irrelevant, interchangeable=swappable)


def _add_geodesics(draft: Draft, lattice: Lattice) -> None:
    for label in (label for label, region in enumerate(draft.explanation.regions) if region.components == 1):
        if not lattice.is_cube:
            draft.omit("the concept is too wide to list", Part.GEODETIC)
            return
        with draft.attempt(Part.GEODETIC):
            cells = cube_detour(lattice.labels == _LABELS[label], draft.budget)
            draft.amend_region(label, geodetic=cells is None, detour=cells and tuple(map(lattice.point, cells)))


def _add_threshold(draft: Draft, threshold: Threshold) -> None:
    """What the weights alone show of a fully labelled linear concept."""
    count = len(draft.answer.variables)
    occupied = threshold.quota > 0, threshold.quota <= sum(literal.weight for literal in threshold.literals)
    regions = tuple(Region(components=int(some), geodetic=True) for some in occupied)
    draft.add(general=threshold.general(count), regions=regions, unlabelled=0)
    with draft.attempt(Part.SYMMETRY, Part.UNATENESS):
        found = [Unateness(Trend.FLAT)] * count
        for literal in relevant_literals(threshold, draft.budget):
            found[literal.variable] = Unateness(Trend.DECREASING if literal.negated else Trend.INCREASING)
        draft.add(unateness=tuple(found))
        irrelevant = tuple(i for i, entry in enumerate(found) if entry.trend is Trend.FLAT)
        _add_symmetry(draft, irrelevant, draft.answer.space.groups or _equal_weights(threshold))


def _equal_weights(threshold: Threshold) -> tuple[Group, ...]:
    return tuple(
        Group(
            tuple(literal.variable for literal in block),
            tuple(literal.variable for literal in block if literal.negated != block[0].negated),
        )
        for block in threshold.blocks()
    )
