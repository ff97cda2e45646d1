"""`oracle teach`: data from which maximum likelihood learns a concept, for people, as CSV or as JSON."""

import argparse
import csv
import io
import logging
from decimal import Decimal
from itertools import repeat

from oracle.base.errors import InputError
from oracle.base.limits import TABLE_ROWS
from oracle.base.wording import count
from oracle.concepts.formats.names import unused_name
from oracle.report.spreadsheet import as_text
from oracle.studies.contract import Command
from oracle.studies.teach.json_form import teaching_to_json
from oracle.studies.teach.result import Lesson, Outcome, Teaching
from oracle.studies.teach.terminal import teaching_sections

_DESCRIPTION = """\
Find a small noise-free data set from which maximum-likelihood naive Bayes learns a concept.

examples:
  oracle teach -e 'atleast(3, x1..x7)'
  oracle teach -e 'a & (b | c)' --rows > lesson.csv
  oracle teach -e 'a ^ b' --noisy --csv | oracle learn - --order 2
  oracle teach -e 'maj(a, b, c)' --misleading

exit status: 0 all settled, 2 bad usage or input, no server, or no data to write as CSV, 3 undecided"""


def _add_flags(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_argument_group("other kinds of data set").add_mutually_exclusive_group()
    for kind, text in (
        (Lesson.DESCRIPTION, "one that is noise-free and holds every point"),
        (Lesson.NOISY, "one in which equal rows may differ in label; it teaches a concept of any degree"),
        (Lesson.MISLEADING, "a description from which the concept is not learned"),
    ):
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=text)
    parser.set_defaults(kind=Lesson.NOISE_FREE)


def _as_csv(teaching: Teaching, flag: str) -> str:
    counted, log = flag == "csv", logging.getLogger("oracle")
    if teaching.status is Outcome.UNDECIDED:
        log.warning("undecided: %s", teaching.reason)
        return ""
    if teaching.status is not Outcome.SOLVED:
        raise InputError(f"there are no examples to write: {teaching.reason}", teaching.name)
    if not counted and teaching.rows > TABLE_ROWS:
        raise InputError(
            f"{count(teaching.rows, 'row')} are too many to repeat; --csv gives counts", teaching.name
        )
    names = [as_text(name) for name in teaching.variables]
    header = [*names, *[unused_name("count", names)] * counted, unused_name("class", names)]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    for point, label, copies in teaching.examples:
        # A Decimal prints at any length, which an int does not.
        writer.writerows([[*point, Decimal(copies), label]] if counted else repeat([*point, label], copies))
    for note in teaching.notes:
        log.warning("%s", note)
    return text.getvalue()


COMMAND = Command(
    description=_DESCRIPTION,
    add_flags=_add_flags,
    keywords=lambda args: {"kind": args.kind},
    report=lambda teaching, concept, reports: teaching_sections(teaching),
    to_json=teaching_to_json,
    csv_flags={
        "csv": "one concept's examples as CSV, with a column of counts",
        "rows": "the same with each example repeated, for tools that take no counts",
    },
    to_csv=_as_csv,
)
