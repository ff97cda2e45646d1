"""Why no lower degree will do, in the user's own points or lines: witnesses, conflicts and errors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.examples import NO_CLASS, example_classes, example_values, rows_of_lines
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.arithmetic.sparse import Points, SparseValues
from oracle.base.wording import count, line_numbers, listed, quote, shorten
from oracle.concepts.kinds import Concept
from oracle.concepts.space import Space
from oracle.concepts.table import Table, lines_by_label
from oracle.report.findings import obstruction_choices
from oracle.report.phrases import (
    axis_name,
    example_noun,
    found_by,
    rows_text,
    ruled_out,
    set_aside_text,
    whole,
    witness_reason,
)
from oracle.report.terminal.layout import MOST_ROWS, Block, Section, TextTable, display_width

_Column: TypeAlias = tuple[str, list[str]]

_BOOLEAN_LABELS = {0: "negative", 1: "positive", NO_CLASS: "both"}
_WIDEST_CELL = 24
_MOST_CONFLICTS = 5


@dataclass(frozen=True, slots=True)
class _Examples:
    """Some points or lines, as text: a value for each name, and a label."""

    names: Sequence[str]
    values: list[list[str]]
    labels: list[str]
    label_name: str = "label"
    lines: Sequence[int] | None = None


def evidence_sections(answer: Answer, concept: Concept, width: int) -> Iterator[Section]:
    """Show why nothing simpler will do: the conflicts, the witness or the obstructions."""
    if answer.conflicts:
        yield Section("Conflicts", _conflict_blocks(answer, concept, width))
    if answer.wrong:
        yield _wrong_section(answer, concept, width)
    if answer.witness is not None:
        yield _witness_section(answer, answer.witness, concept, width)
    if answer.obstructions:
        yield Section("Why no tree will do", _obstruction_blocks(answer))


def set_aside_sections(answer: Answer, unasked: bool) -> list[Section]:
    """Show the examples that the majority rule set aside."""
    if not answer.set_aside:
        return []
    text = "A point with both labels is left unlabelled. What follows is about the rest."
    if unasked:
        text += " Add --conflicts majority to get it with --json or -o, or --conflicts refuse to stop here."
    return [Section(f"By the majority rule: {set_aside_text(answer)}", [text])]


def _wrong_section(answer: Answer, concept: Concept, width: int) -> Section:
    first = answer.wrong[:MOST_ROWS]
    shown, counts = _examples(concept, concept.space, integers(first)), _counts(concept, first)
    extra = [] if counts is None else [("count", list(map(whole, counts)))]
    title = f"The {example_noun(answer.space)}s that it gets wrong"
    return Section(title, _table(shown, extra, len(answer.wrong), width))


def _witness_section(answer: Answer, witness: Witness, concept: Concept, width: int) -> Section:
    extra = []
    if witness.rivals is not None:
        extra.append(("rival", [str(answer.classes[rival]) for rival in witness.rivals[:MOST_ROWS]]))
    if witness.degree != 0:
        extra.append(("weight", list(map(whole, witness.weights[:MOST_ROWS].tolist()))))
    shown = _examples(concept, answer.space, witness.points[:MOST_ROWS])
    blocks = [
        witness_reason(answer, witness),
        *_table(
            shown, extra, len(witness.weights), width, only_varying=answer.space.tabular and witness.degree != 0
        ),
        *found_by(witness.method),
    ]
    return Section(f"Why {ruled_out(answer, witness)[0]} will not do", blocks)


def _conflict_blocks(answer: Answer, concept: Concept, width: int) -> list[Block]:
    conflicts, total = answer.conflicts[:MOST_ROWS], len(answer.conflicts)
    way_out = (
        "With solve, --conflicts majority keeps the commonest label, and "
        "--minimise errors finds the classifier that gets the fewest wrong."
    )
    if isinstance(concept, Table):
        rows = [[_claims(concept, lines)] for lines in conflicts[:_MOST_CONFLICTS]]
        table = TextTable([], rows, left=1, omitted=total - len(rows))
        slip = f"A wrong target looks like this too; here it is {quote(concept.target)}, and --target sets it."
        return [
            "Equal rows with different labels are usual in noisy data. In each set below, the lines are equal:",
            table,
            f"{way_out} {slip}",
        ]
    shown = _examples(concept, concept.space, integers(point for point, *_ in conflicts))
    return ["These points are labelled both positive and negative:", *_table(shown, [], total, width), way_out]


def _claims(table: Table, lines: Sequence[int]) -> str:
    claims = []
    for label, own in lines_by_label(table, lines).items():
        rows = "" if (counts := _counts(table, own)) is None else f" ({count(sum(counts), 'row')})"
        claims.append(f"{quote(table.classes[label])} on {line_numbers(own, most=8)}{rows}")
    return "; ".join(claims)


def _counts(concept: Concept, lines: Sequence[int]) -> list[int] | None:
    """How many rows each line stands for, in a table that says so."""
    if not isinstance(concept, Table) or concept.counts is None:
        return None
    return list(concept.counts[rows_of_lines(concept, lines)].tolist())


def _obstruction_blocks(answer: Answer) -> list[Block]:
    rows = [[choice or "(no pair helps)"] for choice in obstruction_choices(answer)]
    return [
        "Every separator of degree 2 joins a pair from each row below, and any such choice of pairs closes a "
        "cycle. --json gives a witness for each row.",
        TextTable([], rows, left=1, omitted=len(answer.obstructions) - len(rows)),
    ]


def _examples(concept: Concept, space: Space, points: Ints) -> _Examples:
    chosen: Points = example_values(concept, space, points)
    classes = example_classes(concept, space, points).tolist()
    if isinstance(concept, Table):
        columns = concept.columns
        if isinstance(chosen, SparseValues):  # only the columns in which these rows have an entry
            used, places = np.unique(chosen.columns, return_inverse=True)
            columns = tuple(columns[axis] for axis in used)
            chosen = replace(chosen, columns=places, shape=(len(points), len(used))).dense()
        values = rows_text(columns, chosen)
        labels = [concept.classes[label] for label in classes]
        return _Examples([column.name for column in columns], values, labels, concept.target, points.tolist())
    names = [axis_name(space, axis) for axis in range(len(space.sizes))]
    texts = rows_text(None, np.asarray(chosen))
    return _Examples(names, texts, [_BOOLEAN_LABELS[label] for label in classes])


def _table(
    shown: _Examples, extra: list[_Column], total: int, width: int, only_varying: bool = False
) -> list[Block]:
    before = [] if shown.lines is None else [("line", list(map(str, shown.lines)))]
    after = [_narrowed((shown.label_name, shown.labels)), *extra]
    columns, remarks = _fitted(shown, width - 4 - sum(map(_width, before + after)), only_varying)
    header, *rows = zip(*([name, *texts] for name, texts in before + columns + after), strict=True)
    return [TextTable(header, rows, omitted=total - len(rows)), *remarks]


def _fitted(shown: _Examples, room: int, only_varying: bool) -> tuple[list[_Column], list[str]]:
    """As many columns as there is room for, and remarks on the rest. Constant ones are dropped first."""
    columns = [_narrowed((name, [row[i] for row in shown.values])) for i, name in enumerate(shown.names)]
    if sum(map(_width, columns)) <= room and not only_varying:
        return columns, []
    varying = [(name, texts) for name, texts in columns if len(set(texts)) > 1]
    fitting = max(1, int(np.searchsorted(np.cumsum(list(map(_width, varying))), room, "right")))
    points = list(map("".join, shown.values))
    if fitting < len(varying) and shown.lines is None and max(map(len, points)) == len(columns) < room:
        return [("point", points)], [f"A point gives {shown.names[0]} to {shown.names[-1]}, in that order."]
    fixed = [f"{name} = {texts[0]}" for name, texts in columns if len(set(texts)) == 1]
    remarks = [f"All of these have {listed(fixed)}."] if fixed else []
    if hidden := varying[fitting:]:
        remarks.append(f"There is no room to show {listed((name for name, _ in hidden), 6)}.")
    return varying[:fitting], remarks


def _narrowed(column: _Column) -> _Column:
    name, texts = column
    return shorten(name, _WIDEST_CELL), [shorten(text, _WIDEST_CELL) for text in texts]


def _width(column: _Column) -> int:
    name, texts = column
    return 2 + max(map(display_width, [name, *texts]))
