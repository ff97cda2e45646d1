"""`oracle explain`: each concept's structure, for people, as JSON Lines, or as one web page."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeAlias

from oracle.answer.answer import Answer, Status
from oracle.answer.explanation import Explanation
from oracle.answer.question import Model
from oracle.cli.connection import add_server_arguments, client_or_library
from oracle.cli.exit_codes import Exit, exit_for
from oracle.cli.inputs import add_input_arguments, concepts
from oracle.cli.output import page_for, print_json
from oracle.cli.questions import add_limit_arguments
from oracle.cli.report_structure import structure_report
from oracle.cli.terminal import complain, say
from oracle.concept.kinds import Concept, Unreadable
from oracle.errors import InputError
from oracle.explanation.page.document import page_html
from oracle.study.explain import as_explained
from oracle.wire.explanation_json import explanation_to_json

_EXAMPLES = """\
Describe the structure behind each concept's least degree.

examples:
  oracle explain -e 'maj(a, b, c) & !d'
  oracle explain patients.csv --target ill --html patients.html
  oracle explain flowers.csv --model gaussian --html flowers.html
  oracle explain circuit.pla --json

exit status: 0 every degree settled, 2 bad usage or input, or no server, 3 some degree undecided"""

_Explained: TypeAlias = tuple[Explanation, Concept | Unreadable]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "oracle explain [FILE ... | -] [-e FORMULA] ... [options]"
    parser.description = _EXAMPLES
    add_input_arguments(parser)
    parser.add_argument(
        "--model",
        choices=[model.value for model in Model],
        default=Model.POLYNOMIAL,
        help="the kind of classifier that the verdict is about, as for solve",
    )
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="one line of JSON for each concept")
    add("--html", type=Path, metavar="FILE", help="write one self-contained web page instead of the report")
    add("--overwrite", action="store_true", help="replace that page if it exists")
    add_limit_arguments(parser)
    add_server_arguments(parser)


def run(args: argparse.Namespace) -> int:
    _check_page_path(args)
    limits = {"time_limit": args.time_limit, "memory_limit": args.memory_limit}
    with client_or_library(args) as oracle:
        return _explain_all(partial(oracle.explain, model=args.model, **limits), args)


def _explain_all(ask: Callable[[Concept], Explanation], args: argparse.Namespace) -> Exit:
    statuses: set[Status] = set()
    explained = _shown((_explained(item, ask) for item in concepts(args)), args, statuses)
    if args.html is None:
        for _ in explained:
            pass
    else:
        page = page_html(explained)
        if statuses - {Status.ERROR}:  # a mistyped input must not cost a page
            _save(args.html, page, args.overwrite)
    return exit_for(statuses)


def _explained(item: Concept | Unreadable, ask: Callable[[Concept], Explanation]) -> _Explained:
    if isinstance(item, Unreadable):
        return Explanation(Answer.error(item.name, item.message)), item
    try:
        return ask(item), item
    except InputError as fault:
        return _explained(Unreadable(item.name, f"{item.name}: {fault}"), ask)


def _shown(
    explained: Iterable[_Explained], args: argparse.Namespace, seen: set[Status]
) -> Iterator[_Explained]:
    """Each explanation is printed as it passes, and its status added to `seen`."""
    gap = ""
    for explanation, item in explained:
        seen.add(explanation.answer.status)
        if args.json:
            print_json(explanation_to_json(explanation))
        if isinstance(item, Unreadable):
            complain(item.message)
        elif args.html is not None:
            item = as_explained(item, explanation)
        elif not args.json:
            report = structure_report(explanation, as_explained(item, explanation), page_for(sys.stdout))
            print(gap + report, end="", flush=True)
            gap = "\n\n"
        yield explanation, item


def _check_page_path(args: argparse.Namespace) -> None:
    """Before any work is done."""
    path = args.html
    if path is None:
        if args.overwrite:
            raise InputError("--overwrite needs --html FILE")
    elif str(path) == "-" or path.is_dir():
        raise InputError("--html needs the name of a file, such as page.html", str(path))
    elif not path.parent.is_dir():
        raise InputError("there is no such folder", str(path.parent))
    elif path.exists() and any(Path(given).exists() and path.samefile(given) for given in args.files):
        raise InputError("it is an input too; choose another name for the page", str(path))
    elif os.path.lexists(path) and not args.overwrite:
        raise InputError("it exists; add --overwrite to replace it", str(path))


def _save(path: Path, page: str, overwrite: bool) -> None:
    with path.open("w" if overwrite else "x", encoding="utf-8") as file:
        file.write(page)
    say(f"Saved in {path}.")
