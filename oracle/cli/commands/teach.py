"""`oracle teach`: data from which maximum likelihood learns a concept, for people, as CSV or as JSON."""

import argparse
import csv
import io
import sys
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import islice, repeat

from oracle.base.errors import InputError
from oracle.base.limits import TABLE_ROWS
from oracle.base.wording import count
from oracle.cli.arguments.connection import add_server_arguments, client_or_library
from oracle.cli.arguments.inputs import INPUT_USAGE, add_input_arguments, inputs_of
from oracle.cli.arguments.questions import add_limit_arguments, limits_of
from oracle.cli.one_by_one import one_by_one
from oracle.cli.output import print_json, print_sections, say
from oracle.concepts.formats.names import unused_name
from oracle.concepts.kinds import Concept
from oracle.report.spreadsheet import as_text
from oracle.studies.teach.json_form import teaching_to_json
from oracle.studies.teach.result import Lesson, Outcome, Teaching
from oracle.studies.teach.terminal import teaching_sections

DESCRIPTION = """\
Find a small noise-free data set from which maximum-likelihood naive Bayes learns a concept.

examples:
  oracle teach -e 'atleast(3, x1..x7)'
  oracle teach -e 'a & (b | c)' --rows > lesson.csv
  oracle teach -e 'a ^ b' --noisy --csv | oracle learn - --order 2
  oracle teach -e 'maj(a, b, c)' --misleading

exit status: 0 all settled, 2 bad usage or input, no server, or no data to write as CSV, 3 undecided"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = f"oracle teach {INPUT_USAGE}"
    add_input_arguments(parser)
    kinds = parser.add_argument_group("other kinds of data set").add_mutually_exclusive_group()
    for kind, text in (
        (Lesson.DESCRIPTION, "one that is noise-free and holds every point"),
        (Lesson.NOISY, "one in which equal rows may differ in label; it teaches a concept of any degree"),
        (Lesson.MISLEADING, "a description from which the concept is not learned"),
    ):
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=text)
    parser.set_defaults(kind=Lesson.NOISE_FREE)
    add = parser.add_argument_group("output").add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="one line of JSON for each concept")
    add("--csv", action="store_true", help="one concept's examples as CSV, with a column of counts")
    add(
        "--rows", action="store_true", help="the same with each example repeated, for tools that take no counts"
    )
    add_limit_arguments(parser)
    add_server_arguments(parser)


def run(args: argparse.Namespace) -> int:
    items = inputs_of(args).concepts()
    if args.csv or args.rows:
        if len(first := list(islice(items, 2))) > 1:
            raise InputError("a CSV file holds the examples of one concept, and there are several; use --json")
        items = iter(first)
    with client_or_library(args) as oracle:
        asked = partial(oracle.teach, kind=args.kind, **limits_of(args))
        return one_by_one(items, partial(_handle, asked, args), args.json)


def _handle(teach: Callable[[Concept], Teaching], args: argparse.Namespace, concept: Concept) -> str:
    teaching = teach(concept)
    if args.json:
        print_json(teaching_to_json(teaching))
    elif not (args.csv or args.rows):
        print_sections(teaching_sections(teaching))
    elif teaching.status is Outcome.SOLVED:
        sys.stdout.buffer.write(_as_csv(teaching, counted=args.csv).encode())
        for note in teaching.notes:
            say(f"oracle: {note}")
    elif teaching.status is Outcome.UNDECIDED:
        say(f"oracle: undecided: {teaching.reason}")
    else:
        raise InputError(f"there are no examples to write: {teaching.reason}", teaching.name)
    return teaching.status


def _as_csv(teaching: Teaching, counted: bool) -> str:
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
    return text.getvalue()
