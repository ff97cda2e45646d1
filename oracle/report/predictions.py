"""Predictions for people and spreadsheets: the rows as a table or as CSV, their summary, and one row's reasons.

Rows are written a block at a time, so the table's columns are as wide as the classes' names make them.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from oracle.answers.predicting.predictions import NO_CLASS, Predictions, Tally, Why
from oracle.base.wording import count, printable, shorten
from oracle.concepts.space import Classes
from oracle.report.phrases import real
from oracle.report.spreadsheet import as_text
from oracle.report.terminal.layout import MOST_ROWS, Block, Section, TextTable, display_width, pad

_MOST_PROBABILITIES = 6
"""With more classes, the table has only the probability of the predicted one."""
_MOST_CONFUSED = 26
_KEPT_WIDTH = 12
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}")
"""A spreadsheet shows these as they are written, so they need no mark."""


def csv_header(block: Predictions) -> str:
    """Return the header of the CSV of predictions."""
    names = ["line", *block.kept, "class", *(f"P({label})" for label in block.classes)]
    return ",".join(map(_csv_cell, [*names, *["right"] * (block.labels is not None), "error"])) + "\n"


def csv_rows(block: Predictions) -> str:
    """Write a block of predictions as CSV."""
    numbers = orjson.dumps(np.ascontiguousarray(block.probabilities), option=orjson.OPT_SERIALIZE_NUMPY)
    lines = block.lines.tolist()
    columns = [
        list(map(str, lines)),
        *(list(map(_csv_cell, cells)) for cells in block.kept.values()),
        _chosen(block.choices, [*map(_csv_cell, map(str, block.classes)), ""]),
        numbers[2:-2].decode().replace("null", "").split("],[") if lines else [],
    ]
    if block.labels is not None:
        unscored = (block.labels == NO_CLASS) | (block.choices == NO_CLASS)
        columns.append(_chosen(np.where(unscored, 2, block.labels == block.choices), ["0", "1", ""]))
    errors = {line: _csv_cell(cause) for line, cause in block.errors.items()}
    columns.append([errors.get(line, "") + "\n" for line in lines])
    return "".join(map(",".join, zip(*columns, strict=True)))


def _csv_cell(text: str) -> str:
    """Quoting all text also protects it where a spreadsheet splits at semicolons."""
    return text if _WHOLE_NUMBER.fullmatch(text) else '"' + as_text(text).replace('"', '""') + '"'


def _chosen(indices: Any, texts: Sequence[str]) -> list[str]:
    return list(map(texts.__getitem__, indices.tolist()))


def _shown(label: object) -> str:
    return "(another label)" if label is None else shorten(printable(str(label)))


def _table_columns(block: Predictions) -> tuple[list[str], int]:
    """The titles of the probabilities, and the width of the classes."""
    few = len(block.classes) <= _MOST_PROBABILITIES
    titles = [f"P({_shown(label)})".rjust(5) for label in block.classes] if few else ["probability"]
    return titles, max(display_width(_shown(label)) for label in ("class", *block.classes))


def table_header(block: Predictions) -> str:
    """Return the header of the table of predictions."""
    titles, width = _table_columns(block)
    kept = [pad(_shown(name), _KEPT_WIDTH, left=True) for name in block.kept]
    return "  ".join(["line".rjust(7), *kept, "class".ljust(width), *titles]) + "\n"


def table_rows(block: Predictions) -> str:
    """Write a block of predictions as rows of a table."""
    titles, width = _table_columns(block)
    shares = block.probabilities
    shares = shares if len(titles) == len(block.classes) else shares.max(axis=1, keepdims=True)
    thousandths = np.rint(1000 * np.nan_to_num(shares)).astype(np.int64)
    outcomes = [
        _chosen(block.choices, [pad(_shown(label), width, left=True) for label in block.classes]),
        *(
            _chosen(column, [f"{n / 1000:{display_width(title)}.3f}" for n in range(1001)])
            for title, column in zip(titles, thousandths.T, strict=True)
        ),
    ]
    texts = list(map("  ".join, zip(*outcomes, strict=True)))
    if block.labels is not None:
        actual = [*map(_shown, block.classes), "none of the classes"]
        for row in np.flatnonzero((block.labels != block.choices) & (block.labels != NO_CLASS)).tolist():
            texts[row] += f"  wrong: it is {actual[block.labels[row]]}"
    for row, cause in zip(block.lines.searchsorted(list(block.errors)), block.errors.values(), strict=True):
        texts[row] = f"error: {printable(cause)}"
    kept = [[pad(_shown(cell), _KEPT_WIDTH, left=True) for cell in cells] for cells in block.kept.values()]
    lines = [f"{line:7}" for line in block.lines.tolist()]
    return "".join(["  ".join(row) + "\n" for row in zip(lines, *kept, texts, strict=True)])


def summary_section(tally: Tally, classes: Classes) -> Section:
    """Sum up all the predictions."""
    title = count(tally.rows, "row") + f", of which {tally.errors:,} could not be classified" * bool(
        tally.errors
    )
    if tally.accuracy is None:
        chosen = [label for label in classes if tally.predicted[label]]
        rows = [[_shown(label), f"{tally.predicted[label]:,}"] for label in chosen[:MOST_ROWS]]
        table = TextTable(["predicted", "rows"], rows, left=1, omitted=len(chosen) - len(rows))
        return Section(title, [table] if rows else [])
    scored = tally.confusion.total()
    share = min(tally.accuracy, 0.999) if tally.right < scored else 1  # 100.0% only if no row is wrong
    blocks: list[Block] = [f"Accuracy {share:.1%}: {tally.right:,} right and {scored - tally.right:,} wrong."]
    if unlabelled := tally.rows - tally.errors - scored:
        blocks.append(f"That leaves out {count(unlabelled, 'row')} with no label.")
    return Section(title, [*blocks, _confusion_table(tally, classes)])


def _confusion_table(tally: Tally, classes: Classes) -> TextTable:
    """With many classes, just the commonest mistakes."""
    met = {label for pair in tally.confusion for label in pair}
    shown = [label for label in classes if label in met or len(classes) <= _MOST_PROBABILITIES]
    if len(shown) > _MOST_CONFUSED:
        wrong = [(pair, size) for pair, size in tally.confusion.most_common() if pair[0] != pair[1]]
        rows = [[*map(_shown, pair), f"{size:,}"] for pair, size in wrong[:MOST_ROWS]]
        return TextTable(["actual", "predicted", "rows"] * bool(rows), rows, 2, len(wrong) - len(rows))
    rows = [
        [_shown(actual), *(f"{tally.confusion[actual, predicted]:,}" for predicted in shown)]
        for actual in [*shown, *[None] * (None in met)]
    ]
    return TextTable(["actual \\ predicted", *map(_shown, shown)], rows, left=1)


def why_section(why: Why, classes: Classes) -> Section:
    """Show what each term adds to one row's scores."""
    choice, rival = (repr(classes[label]) for label in (why.choice, why.rival))
    title = f"Line {why.line}: class {choice}"
    if why.choice == why.rival:
        return Section(title, ["It is the only class."])
    unit = "in log-odds" if why.in_log_odds else "in the polynomial"
    lead = (
        f"It leads {rival} by {real(why.lead)} {unit}" if why.lead else f"It ties with {rival}, and comes first"
    )
    rows = [[part.term, real(part.value), _signed(part.lead)] for part in why.terms[:MOST_ROWS]]
    if rest := why.terms[MOST_ROWS:]:
        rows.append([f"the other {count(len(rest), 'term')}", "", _signed(sum(part.lead for part in rest))])
    table = TextTable(["term", "value", "adds"], rows, left=1)
    return Section(title, [f"{lead}. Terms that add nothing in this row are left out.", *[table] * bool(rows)])


def _signed(number: float) -> str:
    return "+" * (number > 0) + real(number)
