"""`oracle learn`: the maximum-likelihood classifier and its errors, beside the constructed one."""

import argparse
from typing import Any

from oracle.base.errors import InputError
from oracle.concepts.kinds import Concept
from oracle.concepts.space import BINARY_LEVELS
from oracle.concepts.table import Table
from oracle.studies.contract import Command
from oracle.studies.learn.json_form import learning_to_json
from oracle.studies.learn.sample import split_counts
from oracle.studies.learn.terminal import learning_sections

_DESCRIPTION = """\
Fit a classifier by maximum likelihood, and set its errors beside those of the constructed one.
A table gives its rows; any other concept gives each labelled point once.

examples:
  oracle learn -e 'atleast(3, x1..x7)'
  oracle learn patients.csv --target ill --smoothing 1
  oracle learn survey.csv --counts people --order 2
  oracle teach -e 'atleast(3, x1..x7)' --csv | oracle learn -

exit status: 0 all settled, 2 bad usage or input, or no server, 3 something undecided"""


def _add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the fit").add_argument
    add(
        "--order",
        type=int,
        default=1,
        metavar="K",
        help="1 is naive Bayes (default); on numeric columns, 1 is Gaussian naive Bayes and 2 full Gaussians",
    )
    add("--smoothing", default=0, metavar="A", help="add A to every count (default: 0)")
    add(
        "--no-counts",
        action="store_true",
        help="read a last feature named count as a feature; without --counts it is taken for the counts",
    )


def _guessed_counts(table: Table) -> str | None:
    """The last feature, if it is named as `oracle teach --csv` names its counts: count, count_, and so on."""
    if not table.columns or (last := table.columns[-1]).name.rstrip("_").lower() != "count":
        return None
    if last.levels == BINARY_LEVELS and not table.values[:, -1].all():
        return None
    try:
        split_counts(table, last.name)
    except InputError as fault:
        raise InputError(f"{fault}; if column {last.name!r} is a feature, give --no-counts") from None
    return last.name


def _keywords(args: argparse.Namespace) -> dict[str, Any]:
    if args.no_counts and args.counts is not None:
        raise InputError("--no-counts is not allowed with --counts")
    return {"order": args.order, "smoothing": args.smoothing}


def _counts(args: argparse.Namespace, concept: Concept) -> dict[str, Any]:
    if not isinstance(concept, Table):
        return {"counts": args.counts}  # which `learn` refuses, with the reason
    # With --counts, a table has been read with them already.
    return {} if args.no_counts or args.counts is not None else {"counts": _guessed_counts(concept)}


COMMAND = Command(
    description=_DESCRIPTION,
    add_flags=_add_flags,
    keywords=_keywords,
    report=lambda learning, concept, reports: learning_sections(learning),
    to_json=learning_to_json,
    reading={"expects_counts": True},
    keywords_for=_counts,
)
