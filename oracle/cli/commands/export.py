"""`oracle export`: one concept's linear or integer program, as a file for another solver."""

import argparse
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from oracle.answers.json.answer import FORMAT
from oracle.answers.json.values import json_line
from oracle.base.errors import InputError
from oracle.base.wording import count, listing, printable, quote
from oracle.cli.arguments.inputs import add_input_arguments, inputs_of, with_regression_terms
from oracle.cli.arguments.questions import add_limit_arguments, limits_of
from oracle.cli.files.overwriting import check_output_file
from oracle.cli.output import Exit, print_json, say
from oracle.concepts.kinds import Concept, Unreadable
from oracle.studies.flags import REGRESSION_HELP, term_list

DESCRIPTION = """\
Write the degree-k linear program, or the least-weights integer program, for another solver.

examples:
  oracle export -e 'a & (b | c)'                       the linear program, on standard output
  oracle export patients.csv --degree 2 -o model.mps
  oracle export -e '4*a + 4*b + 2*c + d >= 7' --minimise weights -o game.lp
  oracle export circuit.pla --concept NAME -o output.lp"""
_FILE_FORMATS = ("lp", "mps")
_MOST_NAMES = 9


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument_group("the model (default: the linear program at the least degree)").add_argument
    add("--concept", metavar="NAME", help="which concept, if the input holds several")
    add("--degree", type=int, metavar="K", help="use every term up to this degree")
    add("--terms", type=term_list, metavar="LIST", help="use these terms alone, such as 'a,b,a*b,t^2'")
    add("--regression", metavar="FORMULA", help=REGRESSION_HELP)
    add("--minimise", choices=["weights"], help="the integer program for the least weights")
    add = parser.add_argument_group("output").add_argument
    add("-o", dest="output", type=Path, metavar="OUT", help="a .lp or .mps file (default: standard output)")
    add("--as", dest="file_format", choices=_FILE_FORMATS, help="(default: by OUT's extension, or lp)")
    add("--overwrite", action="store_true", help="replace OUT")
    add("--json", action="store_true", help="print the model's size and legend; without OUT, its text too")
    add_limit_arguments(parser)


def run(args: argparse.Namespace) -> int:
    file_format, inputs = _file_format(args), inputs_of(args)
    if args.output:
        check_output_file(args.output, inputs, args.overwrite)
    concept = _chosen(with_regression_terms(args, inputs).concepts(), args.concept)
    from oracle.search.optimise.pulp_export import to_pulp  # PuLP is slow to load, and help does not need it

    model = to_pulp(concept, degree=args.degree, terms=args.terms, minimise=args.minimise, **limits_of(args))
    text = model.text(file_format)
    variables, constraints = model.problem.numVariables(), model.problem.numConstraints()
    if args.output:
        with args.output.open("w" if args.overwrite else "x", encoding="ascii") as file:
            file.write(text)
    if args.json:
        summary = {
            "format": FORMAT,
            "name": concept.name,
            "program": "milp" if args.minimise else "lp",
            "degree": model.degree,
            "variables": variables,
            "constraints": constraints,
            "legend": model.legend,
            "notes": list(concept.notes),
            "file_format": file_format,
        }
        summary |= {"file": printable(str(args.output))} if args.output else {"model": text}
        print_json(json_line(summary))
        return Exit.OK
    for note in concept.notes:
        say(note)
    if args.output:
        size = f"{count(variables, 'variable')} and {count(constraints, 'constraint')}"
        say(f"Wrote {args.output}: degree {model.degree}, {size}.")
    else:
        sys.stdout.write(text)
    return Exit.OK


def _file_format(args: argparse.Namespace) -> str:
    if args.output is None:
        return str(args.file_format or "lp")
    extension = args.output.suffix.lower().lstrip(".")
    if args.file_format is None and extension not in _FILE_FORMATS:
        raise InputError("the name must end in .lp or .mps; or choose with --as", str(args.output))
    if args.file_format and extension in _FILE_FORMATS and extension != args.file_format:
        raise InputError(f"the name's extension disagrees with --as {args.file_format}", str(args.output))
    return str(args.file_format or extension)


def _chosen(found: Iterator[Concept | Unreadable], name: str | None) -> Concept:
    """The concept of this name, or else the only one. Failing that, a fault in the input is reported first."""
    first = list(islice(found, _MOST_NAMES))
    if name is not None:
        chosen = next((concept for concept in chain(first, found) if concept.name == name), None)
    else:
        chosen = first[0] if len(first) == 1 else None
    chosen = chosen or next((concept for concept in first if isinstance(concept, Unreadable)), None)
    if isinstance(chosen, Unreadable):
        raise InputError(chosen.message)
    if chosen is not None:
        return chosen
    if not first:
        raise InputError("the input holds no concept")
    asked = "a model is for one concept" if name is None else f"no concept is named {quote(name)}"
    names = listing([concept.name for concept in first], _MOST_NAMES) + ", …" * (len(first) == _MOST_NAMES)
    raise InputError(f"{asked}; choose with --concept from {names}")
