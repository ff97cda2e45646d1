"""Answers as CSV: the verdicts without their proofs, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence

from oracle.answers.answer import Answer, Status
from oracle.answers.json.answer import FORMAT
from oracle.base.arithmetic.integers import from_digits
from oracle.base.wording import printable
from oracle.concepts.kinds import regulators_of
from oracle.concepts.truth_table import point_text
from oracle.report.lines import Item, Layout, Lines, Saved
from oracle.report.phrases import examples_text, set_aside_text
from oracle.report.terminal.polynomial import one_line

_COLUMNS = (
    "name,status,degree,lower_bound,upper_bound,variables,rung,objective,optimal,polynomial,message,format"
)
_MOST_TERMS = 64
_MOST_WRONG = 100
_ASCII = str.maketrans({"·": "*", "−": "-", "×": "x", "≈": "~", "…": "..."})
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_DATE = rf"{_MONTH}[-/ ]?[0-9][-/ ,0-9]*|[0-9]+[-/ ]?{_MONTH}[-/ ,0-9]*"
_NOT_TEXT = re.compile(
    rf"\s*(?:[-=+@'＝＋－＠]|(?:[0-9(.$][-+0-9\s.,:/%$()e]*|{_DATE}|true|false)\Z)", re.IGNORECASE
)
"""What a spreadsheet would run as a formula, or turn into a number, a truth value or a date (the gene OCT4)."""
_SAVED = re.compile(r'"((?>(?:[^"]++|"")*))","(\w+)",(?:""|(\d+)),(?:[^,]*,){4}(?:""|(\d+)),([^,]*),')
"""A row's name, status, degree, objective and whether that is optimal."""


def as_text(text: str) -> str:
    """A leading apostrophe keeps a cell text. Line ends are spelt out, so that a row is one line."""
    return "'" * bool(_NOT_TEXT.match(text)) + printable(text)


def _render(items: Sequence[Item], answers: Sequence[Answer]) -> Lines:
    text = io.StringIO()
    # Quoting all text also protects it where a spreadsheet splits at semicolons.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(map(_row, items, answers))
    return Lines.of(text.getvalue().splitlines(), answers)


def _row(item: Item, answer: Answer) -> list[object]:
    objective = answer.objective
    remarks = [answer.message or answer.reason, set_aside_text(answer) if answer.set_aside else None]
    remarks.append(_wrong_text(answer) if answer.wrong else None)
    remarks.append(regulators_of(item))
    return [
        as_text(answer.name),
        answer.status,
        answer.degree,
        *answer.bounds,
        len(answer.variables),
        answer.rung,
        *((None, None) if objective is None else (objective.value, objective.optimal)),
        as_text(one_line(answer, _MOST_TERMS).translate(_ASCII)),
        as_text("; ".join(filter(None, remarks))),
        FORMAT,
    ]


def _wrong_text(answer: Answer) -> str:
    n, tabular = len(answer.variables), answer.space.tabular
    names = [each if tabular else point_text(each, n) for each in answer.wrong]
    return f"wrong on {examples_text(names, _MOST_WRONG)}"


def _recall(line: bytes) -> Saved:
    """The name is read here, as the csv module refuses a cell as long as a formula can be."""
    found = _SAVED.match(line.decode())
    if found is None:
        raise ValueError
    degree, value = (None if digits is None else from_digits(digits) for digits in found.group(3, 4))
    return Saved.of(line, found[1].replace('""', '"'), Status(found[2]), degree, value, found[5] == "True")


CSV = Layout("CSV", _render, _recall, as_text, f"{_COLUMNS}\n".encode())
