"""The Karnaugh map of a concept on a few two-valued variables. Gray code puts neighbours side by side."""

from dataclasses import dataclass

import numpy as np

from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.wording import shorten
from oracle.concepts.kinds import Concept
from oracle.concepts.space import BINARY_LEVELS
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable, pack_points, point_text, unpack_points
from oracle.report.markup import Html, tag
from oracle.report.phrases import class_phrase
from oracle.studies.explain.page.widgets import Card, card, note, scrolling
from oracle.studies.explain.result import Explanation

_MOST_VARIABLES = 8
_UNLABELLED, _NEGATIVE, _POSITIVE, _BOTH = range(4)
_LOOKS = {_UNLABELLED: ("·", "blank"), _NEGATIVE: ("0", "c0"), _POSITIVE: ("1", "c1"), _BOTH: ("!", "clash")}


@dataclass(frozen=True)
class _Map:
    """`cells[x]` is the OR of the labels at point x of the variables `names`."""

    names: list[str]
    cells: Ints
    ringed: set[int]


def karnaugh_card(explanation: Explanation, concept: Concept) -> Card | None:
    """Draw a small concept as a Karnaugh map."""
    chart = _map_of(explanation, concept)
    if chart is None:
        return None
    meanings = {
        _POSITIVE: class_phrase(explanation.answer, 1),
        _NEGATIVE: class_phrase(explanation.answer, 0),
        _UNLABELLED: "unlabelled",
        _BOTH: "both labels",
    }
    legend = [_swatch(*_LOOKS[kind], meaning) for kind, meaning in meanings.items() if kind in chart.cells]
    if chart.ringed:
        legend.append(_swatch("", "blank ringed", "in the witness"))
    hidden = len(explanation.answer.variables) > len(chart.names)
    idle = "Irrelevant and constant columns" if isinstance(concept, Table) else "Irrelevant variables"
    return card(
        "Karnaugh map",
        "Cells side by side differ in one variable." + f" {idle} are left out." * hidden,
        scrolling("Karnaugh map", _table(chart)),
        tag("p", legend, class_="legend"),
        _coding(concept),
        wide=len(chart.names) > 6,
    )


def _map_of(explanation: Explanation, concept: Concept) -> _Map | None:
    answer, n = explanation.answer, len(concept.variables)
    idle = () if answer.conflicts else explanation.irrelevant or ()
    if isinstance(concept, Table):
        idle += tuple(np.flatnonzero((concept.values == concept.values[0]).all(axis=0)).tolist())
    kept = [variable for variable in range(n) if variable not in idle]
    if not 1 <= len(kept) <= _MOST_VARIABLES or len(answer.classes) != 2:
        return None
    witness = integers(()) if answer.witness is None else answer.witness.points
    if isinstance(concept, TruthTable):
        points = unpack_points(np.arange(1 << len(kept)), len(kept)) @ (1 << np.array(kept))
        cells = np.array([_UNLABELLED, _POSITIVE, _NEGATIVE])[concept.labels[points]]
        cells[list(concept.conflicts)] = _BOTH
        ringed = pack_points(unpack_points(witness, n)[:, kept])
    elif isinstance(concept, Table) and all(concept.space.sizes[column] == 2 for column in kept):
        points, cells = pack_points(concept.values[:, kept]), np.zeros(1 << len(kept), int)
        np.bitwise_or.at(cells, points, concept.labels + _NEGATIVE)
        ringed = points[np.searchsorted(concept.lines, witness)]
    else:
        return None
    return _Map([concept.variables[variable] for variable in kept], cells, set(ringed.tolist()))


def _gray(bits: int) -> list[str]:
    return [point_text(index ^ index >> 1, bits)[::-1] for index in range(1 << bits)]


def _table(chart: _Map) -> Html:
    down = len(chart.names) // 2
    rows, columns = _gray(down), _gray(len(chart.names) - down)

    def cell(bits: str) -> Html:
        point = int(bits[::-1], 2)
        text, look = _LOOKS[chart.cells[point]]
        ringed = point in chart.ringed
        said = tag("span", " in the witness", class_="unseen") if ringed else None
        return tag("td", text, said, class_=look + " ringed" * ringed)

    def axis(names: list[str], **extent: object) -> Html:
        return tag("th", tag("span", ", ".join(shorten(name, 24) for name in names)), class_="axis", **extent)

    corner = tag("td", colspan=2) if down else None
    head = (
        tag("tr", corner, axis(chart.names[down:], colspan=len(columns), scope="colgroup")),
        tag("tr", corner, (tag("th", code, scope="col") for code in columns)),
    )
    side = axis(chart.names[:down], rowspan=len(rows), scope="rowgroup")
    body = (
        tag(
            "tr",
            (None if i else side, tag("th", code, scope="row")) if down else None,
            (cell(code + c) for c in columns),
        )
        for i, code in enumerate(rows)
    )
    return tag("table", tag("thead", head), tag("tbody", body), class_=f"karnaugh across{len(columns)}")


def _swatch(text: str, look: str, meaning: str) -> Html:
    return tag("span", tag("b", text, class_=f"swatch {look}"), meaning)


def _coding(concept: Concept) -> Html | None:
    """Which level a 1 stands for, in columns that do not hold 0 and 1."""
    columns = concept.space.columns or ()
    ones = [f"{c.name} = {c.levels[1]}" for c in columns if len(c.levels) == 2 and c.levels != BINARY_LEVELS]
    return note(f"In the headings, 1 stands for {', '.join(ones)}.") if ones else None
