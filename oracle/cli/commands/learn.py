"""`oracle learn`: the maximum-likelihood classifier and its errors, beside the constructed one."""

import argparse
from collections.abc import Callable
from functools import partial

from oracle.answer.learning import Learning, LearnKeywords, LearnOptions
from oracle.cli.arguments.connection import add_server_arguments, client_or_library
from oracle.cli.arguments.inputs import add_input_arguments, concepts
from oracle.cli.arguments.questions import add_limit_arguments
from oracle.cli.exit_codes import Exit, exit_for
from oracle.cli.one_by_one import one_by_one
from oracle.cli.output import print_json, print_sections
from oracle.concept.kinds import Concept
from oracle.concept.space import BINARY_LEVELS
from oracle.concept.table import Table
from oracle.errors import InputError
from oracle.report.terminal.learning import learning_sections
from oracle.wire.json.studies.learning import learning_to_json

_EXAMPLES = """\
Fit a classifier by maximum likelihood, and set its errors beside those of the constructed one.
A table gives its rows; any other concept gives each labelled point once.

examples:
  oracle learn -e 'atleast(3, x1..x7)'
  oracle learn patients.csv --target ill --smoothing 1
  oracle learn survey.csv --counts people --order 2
  oracle teach -e 'atleast(3, x1..x7)' --csv | oracle learn -

exit status: 0 all settled, 2 bad usage or input, or no server, 3 something undecided"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "oracle learn [FILE ... | -] [-e FORMULA] ... [options]"
    parser.description = _EXAMPLES
    add_input_arguments(parser)
    group = parser.add_argument_group("the fit")
    group.add_argument(
        "--order",
        type=int,
        default=1,
        metavar="K",
        help="1 is naive Bayes (default); on numeric columns, 1 is Gaussian naive Bayes and 2 full Gaussians",
    )
    group.add_argument("--smoothing", default=0, metavar="A", help="add A to every count (default: 0)")
    group.add_argument(
        "--no-counts",
        action="store_true",
        help="read a last feature named count as a feature; without --counts it is taken for the counts",
    )
    parser.add_argument_group("output").add_argument(
        "--json", action="store_true", help="one line of JSON for each concept"
    )
    add_limit_arguments(parser)
    add_server_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.no_counts and args.counts is not None:
        raise InputError("--no-counts is not allowed with --counts")
    keywords = LearnKeywords(
        order=args.order, smoothing=args.smoothing, time_limit=args.time_limit, memory_limit=args.memory_limit
    )
    LearnOptions.of(**keywords)  # a bad option is reported before anything is read
    with client_or_library(args) as oracle:
        return one_by_one(concepts(args), partial(_handle, partial(oracle.learn, **keywords), args), args.json)


def _handle(learn: Callable[..., Learning], args: argparse.Namespace, concept: Concept) -> Exit:
    guessed = None if args.no_counts or args.counts is not None else _column_of_counts(concept)
    try:
        learning = learn(concept, counts=guessed if isinstance(concept, Table) else args.counts)
    except InputError as fault:
        if guessed is None or "count" not in fault.cause:
            raise
        raise InputError(f"{fault}; if column {guessed!r} is a feature, give --no-counts") from None
    if args.json:
        print_json(learning_to_json(learning))
    else:
        print_sections(learning_sections(learning))
    return exit_for({learning.status})


def _column_of_counts(concept: Concept) -> str | None:
    """Where `oracle teach --csv` puts it. It adds underscores if a variable already has the name."""
    if not isinstance(concept, Table) or not concept.columns:
        return None
    last = concept.columns[-1]
    is_bit = last.levels == BINARY_LEVELS and not concept.values[:, -1].all()
    return last.name if last.name.rstrip("_").lower() == "count" and not is_bit else None
