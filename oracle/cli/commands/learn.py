"""`oracle learn`: the maximum-likelihood classifier and its errors, beside the constructed one."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

from oracle.base.errors import InputError
from oracle.cli.arguments.connection import add_server_arguments, client_or_library
from oracle.cli.arguments.inputs import INPUT_USAGE, add_input_arguments, inputs_of
from oracle.cli.arguments.questions import add_limit_arguments, limits_of
from oracle.cli.one_by_one import one_by_one
from oracle.cli.output import print_json, print_sections
from oracle.concepts.kinds import Concept
from oracle.concepts.space import BINARY_LEVELS
from oracle.concepts.table import Table
from oracle.studies.learn.json_form import learning_to_json
from oracle.studies.learn.result import Learning, LearnOptions
from oracle.studies.learn.sample import split_counts
from oracle.studies.learn.terminal import learning_sections

DESCRIPTION = """\
Fit a classifier by maximum likelihood, and set its errors beside those of the constructed one.
A table gives its rows; any other concept gives each labelled point once.

examples:
  oracle learn -e 'atleast(3, x1..x7)'
  oracle learn patients.csv --target ill --smoothing 1
  oracle learn survey.csv --counts people --order 2
  oracle teach -e 'atleast(3, x1..x7)' --csv | oracle learn -

exit status: 0 all settled, 2 bad usage or input, or no server, 3 something undecided"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = f"oracle learn {INPUT_USAGE}"
    add_input_arguments(parser)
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
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="one line of JSON for each concept")
    add_limit_arguments(parser)
    add_server_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.no_counts and args.counts is not None:
        raise InputError("--no-counts is not allowed with --counts")
    keywords: dict[str, Any] = {"order": args.order, "smoothing": args.smoothing, **limits_of(args)}
    LearnOptions.of(**keywords)  # a bad option is reported before anything is read
    with client_or_library(args) as oracle:
        learn = partial(oracle.learn, **keywords)
        inputs = inputs_of(args)
        inputs.keywords["expects_counts"] = True
        return one_by_one(inputs.concepts(), partial(_handle, learn, args), args.json)


def _handle(learn: Callable[..., Learning], args: argparse.Namespace, concept: Concept) -> str:
    counts = args.counts  # `learn` refuses them for anything but a table
    if isinstance(concept, Table):  # with --counts, it has been read with them already
        counts = None if args.no_counts or args.counts is not None else _guessed_counts(concept)
    learning = learn(concept, counts=counts)
    if args.json:
        print_json(learning_to_json(learning))
    else:
        print_sections(learning_sections(learning))
    return learning.status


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
