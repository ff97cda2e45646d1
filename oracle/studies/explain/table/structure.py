"""The structure of a table of rows, cheapest parts first."""

import math

import numpy as np

from oracle.answers.proof.examples import rows_of_lines
from oracle.base.arithmetic.integers import Ints
from oracle.concepts.kinds import class_sizes
from oracle.concepts.table import Table
from oracle.studies.explain.components import row_components
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.geodesics import row_detour
from oracle.studies.explain.result import Part, Region
from oracle.studies.explain.table.columns import (
    column_unateness,
    general_columns,
    interchangeable_columns,
    irrelevant_columns,
)
from oracle.studies.explain.table.dependence import dependences
from oracle.studies.explain.table.examples import Examples


def add_table(draft: Draft, table: Table) -> None:
    draft.add(general=general_columns(table), regions=tuple(map(Region, class_sizes(table).tolist())))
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
        candidates = sorted({*range(len(table.columns))} - {*irrelevant, *examples.indicated})
        groups = interchangeable_columns(examples, candidates, budget)
        draft.add(irrelevant=irrelevant, interchangeable=tuple(g for g in groups if len(g.members) > 1))
    if not table.space.finite:
        return
    draft.add(unlabelled=math.prod(table.space.sizes) - len(examples.values))
    if (examples.first_lines != examples.last_lines).any():
        draft.omit("the classes overlap, as equal rows have different labels", Part.COMPONENTS, Part.GEODETIC)
        return
    labels = table.labels[rows_of_lines(table, examples.first_lines)]
    for label in range(len(table.classes)):
        _add_region(draft, examples, label, np.flatnonzero(labels == label))


def _add_region(draft: Draft, examples: Examples, label: int, rows: Ints) -> None:
    with draft.attempt(Part.COMPONENTS, Part.GEODETIC):
        draft.add_components(label, row_components(examples.contexts[rows], draft.budget))
    if draft.explanation.regions[label].components == 1:
        with draft.attempt(Part.GEODETIC):
            pair = row_detour(examples.values[rows], examples.contexts[rows], draft.budget)
            lines = pair and tuple(int(examples.first_lines[rows[row]]) for row in pair)
            draft.amend_region(label, geodetic=pair is None, detour=lines)
