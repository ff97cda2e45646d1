"""`oracle explain`: each concept's structure, for people, as JSON Lines, or as one web page."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeAlias

from oracle.answers.answer import Answer, Status
from oracle.answers.question import Model
from oracle.base.errors import InputError
from oracle.cli.arguments.connection import add_server_arguments, client_or_library
from oracle.cli.arguments.inputs import INPUT_USAGE, add_input_arguments, inputs_of
from oracle.cli.arguments.questions import add_choice, add_limit_arguments, limits_of
from oracle.cli.files.overwriting import check_output_file
from oracle.cli.one_by_one import results
from oracle.cli.output import exit_for, print_json, say, screen_for
from oracle.concepts.kinds import Concept, Unreadable
from oracle.studies.explain.explain import as_explained
from oracle.studies.explain.json_form import explanation_to_json
from oracle.studies.explain.page.document import page_html
from oracle.studies.explain.result import Explanation, explain_options
from oracle.studies.explain.terminal import explanation_sections

DESCRIPTION = """\
Describe the structure behind each concept's least degree.

examples:
  oracle explain -e 'maj(a, b, c) & !d'
  oracle explain patients.csv --target ill --html patients.html
  oracle explain patients.csv --target ill --shuffles 10 --folds 5
  oracle explain flowers.csv --model gaussian --html flowers.html
  oracle explain circuit.pla --json

exit status: 0 every degree settled, 2 bad usage or input, or no server, 3 some degree undecided"""

_Explained: TypeAlias = tuple[Explanation, Concept | Unreadable]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = f"oracle explain {INPUT_USAGE}"
    add_input_arguments(parser)
    add_choice(
        parser,
        "--model",
        Model,
        "the kind of classifier that the verdict is about, as for solve",
        Model.POLYNOMIAL,
    )
    add = parser.add_argument_group("whether k means anything").add_argument
    add("--shuffles", type=int, default=0, metavar="N", help="find k under N shuffles of the labels")
    add(
        "--folds",
        type=int,
        default=0,
        metavar="N",
        help="cross-validate a regularised classifier of each order in N folds, and name the order to use",
    )
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="one line of JSON for each concept")
    add("--html", type=Path, metavar="FILE", help="write one self-contained web page instead of the report")
    add("--overwrite", action="store_true", help="replace that page if it exists")
    add_limit_arguments(parser)
    add_server_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.overwrite and args.html is None:
        raise InputError("--overwrite needs --html FILE")
    explain_options(shuffles=args.shuffles, folds=args.folds)  # so that a bad number is reported once
    inputs = inputs_of(args)
    if args.html is not None:
        check_output_file(args.html, inputs, args.overwrite)
    statuses: set[Status] = set()
    with client_or_library(args) as oracle:
        ask: Callable[[Concept], Explanation] = partial(
            oracle.explain, model=args.model, shuffles=args.shuffles, folds=args.folds, **limits_of(args)
        )
        explained = _shown(
            results(inputs.concepts(), lambda concept: (ask(concept), concept), _refused), args, statuses
        )
        if args.html is None:
            for _ in explained:
                pass
        else:
            page = page_html(explained)
            if statuses - {Status.ERROR}:  # a mistyped input must not cost a page
                _save(args.html, page, args.overwrite)
    return exit_for(statuses)


def _refused(item: Unreadable) -> _Explained:
    return Explanation(Answer.error(item.name, item.message)), item


def _shown(
    explained: Iterable[_Explained], args: argparse.Namespace, seen: set[Status]
) -> Iterator[_Explained]:
    """Each explanation is printed as it passes, and its status added to `seen`."""
    screen, gap = screen_for(sys.stdout), ""
    for explanation, item in explained:
        seen.add(explanation.answer.status)
        if args.json:
            print_json(explanation_to_json(explanation))
        if not isinstance(item, Unreadable) and (args.html is not None or not args.json):
            item = as_explained(item, explanation)
            if args.html is None:
                print(gap + screen.text(explanation_sections(explanation, item, screen)), end="", flush=True)
                gap = "\n\n"
        yield explanation, item


def _save(path: Path, page: str, overwrite: bool) -> None:
    with path.open("w" if overwrite else "x", encoding="utf-8") as file:
        file.write(page)
    say(f"Saved in {path}.")
