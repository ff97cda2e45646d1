"""Why a model cannot do: the witness's examples, or the examples that carry two labels."""

from collections.abc import Sequence

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.examples import example_classes, example_values, rows_of_lines
from oracle.base.arithmetic.integers import Ints, integers, total
from oracle.base.wording import count, line_numbers, shorten
from oracle.concepts.kinds import Concept
from oracle.concepts.missing import missing_cells
from oracle.concepts.space import Space
from oracle.concepts.table import Table, lines_by_label
from oracle.report.findings import obstructions_finding
from oracle.report.markup import Content, Html, tag
from oracle.report.phrases import axis_name, rows_text, ruled_out, whole, witness_reason
from oracle.studies.explain.page.widgets import MOST_ROWS, Card, card, class_key, note, row, table

_SHOWN = 10
_MOST_COLUMNS = 32
_NARROW_LETTERS = 36


def witness_card(answer: Answer, concept: Concept) -> Card | None:
    """Show the witness's examples and their weights."""
    witness = answer.witness
    if witness is None:
        return None
    points = example_values(concept, answer.space, witness.points)
    labels = example_classes(concept, answer.space, witness.points).astype(int)
    order = np.argsort(-labels, kind="stable")[:MOST_ROWS].tolist()
    head: list[Content] = ["Class", "Weight"]
    cells: list[list[Content]] = [[class_key(answer, labels[i]), whole(int(witness.weights[i]))] for i in order]
    if witness.rivals is not None:
        head.insert(1, tag("span", "Rival", class_="rival"))
        for entry, i in zip(cells, order, strict=True):
            entry.insert(1, class_key(answer, witness.rivals[i]))
    lines = witness.points[order].tolist() if answer.space.tabular else None
    missing = missing_cells(answer.space.columns or (), points)
    varying = np.flatnonzero(((points != points[0]) | (missing != missing[0])).any(axis=0)).tolist()
    listing, wide = _listing("Witness", answer.space, head, cells, lines, points[order], varying)
    return card(
        f"Why {ruled_out(answer, witness)[0]} will not do",
        witness_reason(answer, witness),
        listing,
        _constant_note(answer.space, points[0], varying),
        note(f"The JSON has all {len(points):,}.") if len(points) > len(order) else None,
        wide=wide,
    )


def obstructions_card(answer: Answer) -> Card | None:
    """Show why no tree of pairs will do."""
    if not answer.obstructions:
        return None
    finding = obstructions_finding(answer)
    return card("Why no tree will do", f"{finding.lines[0]}.", map(note, finding.details))


def conflicts_card(answer: Answer, concept: Concept) -> Card | None:
    """Show the equal rows that have different labels."""
    if not answer.conflicts:
        return None
    space, shown = concept.space, answer.conflicts[:MOST_ROWS]
    points = example_values(concept, space, integers(conflict[0] for conflict in shown))
    cells: list[list[Content]] = [[_claims(answer, concept, conflict)] for conflict in shown]
    listing, wide = _listing("Conflicts", space, ["Labelled"], cells, None, points, range(len(space.sizes)))
    sets = len(answer.conflicts)
    what = f"{count(sets, 'set')} of equal rows" if space.tabular else count(sets, "point")
    return card(
        "Conflicts",
        f"{what} with more than one label. Any classifier gives each just one.",
        listing,
        note(f"These are the first {len(shown)}.") if sets > len(shown) else None,
        wide=wide,
    )


def _claims(answer: Answer, concept: Concept, conflict: tuple[int, ...]) -> Content:
    """Each label that the example is given, and on which lines."""
    if not isinstance(concept, Table):
        return [tag("div", class_key(answer, label)) for label in (1, 0)]
    claims = []
    for label, own in sorted(lines_by_label(concept, conflict).items(), reverse=True):
        where = f" {line_numbers(own, most=3)}"
        if concept.counts is not None:
            where += f" ({count(total(concept.counts[rows_of_lines(concept, own)]), 'row')})"
        claims.append(tag("div", class_key(answer, label), tag("small", where)))
    return claims


def _listing(
    label: str,
    space: Space,
    head: list[Content],
    cells: list[list[Content]],
    lines: list[int] | None,
    points: Ints,
    axes: Sequence[int],
) -> tuple[Content, bool]:
    """A table of points after their leading `cells`, and whether it needs the page's full width."""
    drawn = axes[:_MOST_COLUMNS]
    names = [shorten(axis_name(space, axis), 24) for axis in drawn]
    values = [[texts[axis] for axis in drawn] for texts in rows_text(space.columns, points)]
    letters = sum(max(map(len, column)) + 2 for column in zip(names, *values, strict=True))
    if lines is not None:
        head, cells = [*head, "Line"], [[*own, str(line)] for own, line in zip(cells, lines, strict=True)]
    rows = [row(*own, *map(_cell, texts)) for own, texts in zip(cells, values, strict=True)]
    hidden = len(axes) - len(drawn)
    cut = note(f"Not shown: {count(hidden, 'more column')}.") if hidden else None
    listing = table(label, [*head, *(tag("code", name) for name in names)], rows, "points", _SHOWN)
    return (listing, cut), letters + 8 * (len(head) - 2) > _NARROW_LETTERS


def _cell(text: str) -> Html:
    return tag("code", shorten(text, 24), class_="off" if text == "0" else None)


def _constant_note(space: Space, point: Ints, varying: list[int]) -> Html | None:
    fixed = sorted({*range(len(point))} - {*varying})
    if not fixed:
        return None
    [texts] = rows_text(space.columns, point[None])
    settings = ", ".join(f"{axis_name(space, axis)} = {texts[axis]}" for axis in fixed[:6])
    return note(f"The same in all: {settings}", f", and {len(fixed) - 6:,} more." if len(fixed) > 6 else ".")
