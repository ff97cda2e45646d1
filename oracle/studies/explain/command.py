"""`oracle explain`: each concept's structure, for people, as JSON Lines, or as one web page."""

import argparse
from collections.abc import Iterable

from oracle.answers.question import Model
from oracle.concepts.kinds import Concept, Unreadable
from oracle.studies.contract import Command
from oracle.studies.explain.explain import as_explained
from oracle.studies.explain.json_form import explanation_to_json
from oracle.studies.explain.page.document import page_html
from oracle.studies.explain.result import Explanation
from oracle.studies.explain.terminal import explanation_sections
from oracle.studies.flags import add_choice

_DESCRIPTION = """\
Describe the structure behind each concept's least degree.

examples:
  oracle explain -e 'maj(a, b, c) & !d'
  oracle explain patients.csv --target ill --html patients.html
  oracle explain patients.csv --target ill --shuffles 10 --folds 5
  oracle explain flowers.csv --model gaussian --html flowers.html
  oracle explain circuit.pla --json

exit status: 0 every degree settled, 2 bad usage or input, or no server, 3 some degree undecided"""


def _add_flags(parser: argparse.ArgumentParser) -> None:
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


def _page(explained: Iterable[tuple[Explanation, Concept | Unreadable]]) -> str:
    return page_html(
        (found, item if isinstance(item, Unreadable) else as_explained(item, found))
        for found, item in explained
    )


COMMAND = Command(
    description=_DESCRIPTION,
    add_flags=_add_flags,
    keywords=lambda args: {"model": args.model, "shuffles": args.shuffles, "folds": args.folds},
    report=lambda found, concept, reports: explanation_sections(found, as_explained(concept, found), reports),
    to_json=explanation_to_json,
    failed=Explanation,
    page=_page,
)
