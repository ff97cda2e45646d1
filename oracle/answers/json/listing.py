"""A concept written out example by example, for people and for the reference checker.

The first line is a heading, and each further line is a table's row or a truth table's labelled point.
"""

from collections.abc import Iterator

import numpy as np

from oracle.answers.json.space import write_space
from oracle.answers.json.values import json_line
from oracle.base.arithmetic.integers import to_digits
from oracle.concepts.kinds import Listed
from oracle.concepts.space import Column
from oracle.concepts.table import Table
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, TruthTable, point_text


def listing_lines(concept: Listed) -> Iterator[str]:
    heading = {"name": concept.name, "variables": concept.variables} | write_space(concept.space)
    if isinstance(concept, Table):
        heading |= {"target": concept.target, "classes": concept.classes}
    yield json_line(heading | ({"notes": concept.notes} if concept.notes else {}))
    yield from _rows(concept) if isinstance(concept, Table) else _points(concept)


def _points(concept: TruthTable) -> Iterator[str]:
    """A point with both labels has two lines, and an unlabelled one has none."""
    classes = {NEGATIVE: (0,), POSITIVE: (1,)}
    conflicts = set(concept.conflicts)
    for point, label in enumerate(concept.labels.tolist()):
        for own in (0, 1) if point in conflicts else classes.get(label, ()):
            yield f'{{"point":"{point_text(point, len(concept.variables))}","class":{own}}}'


def _rows(table: Table) -> Iterator[str]:
    for row, codes in enumerate(table.values):
        cells = map(_cell, table.columns, map(int, np.asarray(codes).tolist()))
        line = {"line": int(table.lines[row]), "values": list(cells), "class": table.classes[table.labels[row]]}
        yield json_line(line if table.counts is None else line | {"count": int(table.counts[row])})


def _cell(column: Column, code: int) -> str:
    """A level, or a number in full with no exponent and no trailing zero."""
    if not column.numeric:
        return column.levels[code]
    digits = to_digits(abs(code)).zfill(column.places + 1)
    point = len(digits) - column.places
    return "-" * (code < 0) + f"{digits[:point]}.{digits[point:]}".rstrip("0").rstrip(".")
