"""The structure of a table of rows, cheapest parts first."""

import numpy as np

from oracle.answer.explanation import Part, Region
from oracle.concept.table import Table
from oracle.explanation.components import row_components
from oracle.explanation.draft import Draft
from oracle.explanation.geodesics import row_detour
from oracle.explanation.table.columns import (
    column_unateness,
    general_columns,
    interchangeable_columns,
    irrelevant_columns,
)
from oracle.explanation.table.dependence import dependences
from oracle.explanation.table.examples import Examples


def add_table(draft: Draft, table: Table) -> None:
    sizes = np.bincount(table.labels, minlength=len(table.classes)).tolist()
    draft.add(general=general_columns(table), regions=tuple(map(Region, sizes)))
    if len(table.classes) > 2:
        draft.omit("it needs two classes; choose one as the positive class", Part.UNATENESS)
    if not table.space.finite:
        draft.omit("every column must be categorical", Part.COMPONENTS, Part.GEODETIC)
    with draft.attempt(Part.DEPENDENCE):
        draft.add(dependences=dependences(table, draft.budget))
    with draft.attempt(Part.SYMMETRY, Part.UNATENESS, Part.COMPONENTS, Part.GEODETIC):
        _add_comparisons(draft, Examples.of(table, draft.budget))


def _add_comparisons(draft: Draft, examples: Examples) -> None:
    table, budget = examples.table, draft.budget
    if len(table.classes) <= 2:
        with draft.attempt(Part.UNATENESS):
            draft.add(unateness=column_unateness(examples, budget))
    with draft.attempt(Part.SYMMETRY):
        irrelevant = irrelevant_columns(examples, budget)
        groups = interchangeable_columns(examples, sorted({*range(len(table.columns))} - {*irrelevant}), budget)
        draft.add(irrelevant=irrelevant, interchangeable=tuple(g for g in groups if len(g.members) > 1))
    for label in range(len(table.classes)) if table.space.finite else ():
        _add_region(draft, examples, label)


def _add_region(draft: Draft, examples: Examples, label: int) -> None:
    rows = np.flatnonzero(examples.labels == label)
    with draft.attempt(Part.COMPONENTS, Part.GEODETIC):
        draft.add_components(label, row_components(examples.contexts[rows], draft.budget))
    if draft.explanation.regions[label].components == 1:
        with draft.attempt(Part.GEODETIC):
            pair = row_detour(examples.values[rows], examples.contexts[rows], draft.budget)
            lines = pair and tuple(int(examples.lines[rows[row]]) for row in pair)
            draft.amend_region(label, geodetic=pair is None, detour=lines)
