"""`oracle separation`: whether a logistic regression on each table has finite estimates."""

import argparse
from collections.abc import Callable
from functools import partial

from oracle.base.errors import InputError
from oracle.cli.arguments.connection import add_server_arguments, client_or_library
from oracle.cli.arguments.inputs import add_input_arguments, inputs_of
from oracle.cli.arguments.questions import add_limit_arguments, limits_of, term_list
from oracle.cli.one_by_one import one_by_one
from oracle.cli.output import print_json, print_sections
from oracle.concepts.kinds import Concept
from oracle.studies.separation.findings import separation_sections
from oracle.studies.separation.json_form import separation_to_json
from oracle.studies.separation.result import Separation

DESCRIPTION = """\
Will a logistic regression converge? Find complete or quasi-complete separation, the rows that are predicted
perfectly, and the coefficients with no finite estimate.

examples:
  oracle separation patients.csv --target ill --ignore id
  oracle separation patients.csv --terms 'age, dose, age*dose' --categorical dose
  oracle separation cells.csv --counts n
  oracle separation patients.csv --json | oracle verify - patients.csv

exit status: 0 settled, with or without separation, 2 bad usage or input, or no server, 3 undecided"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "oracle separation [FILE ... | -] [options]"
    add_input_arguments(parser)
    model = parser.add_argument_group("the model, which always has an intercept")
    add = model.add_mutually_exclusive_group().add_argument
    add("--degree", type=int, metavar="K", help="every term up to this degree (default: 1)")
    add("--terms", type=term_list, metavar="LIST", help="these terms, such as 'a,b,a*b,t^2'")
    model.add_argument(
        "--reference", metavar="LABEL", help="take log-odds against this class (default: the first)"
    )
    model.add_argument(
        "--products-alone", action="store_true", help="a product in --terms is meant without its main effects"
    )
    parser.add_argument("--json", action="store_true", help="one line of JSON for each table, with its proofs")
    add_limit_arguments(parser)
    add_server_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if not args.files:
        raise InputError("no table is given: name a file, or - for standard input")
    inputs = inputs_of(args)
    with client_or_library(args) as oracle:
        asked = partial(
            oracle.separation,
            degree=args.degree,
            terms=args.terms,
            reference=args.reference,
            products_alone=args.products_alone,
            **limits_of(args),
        )
        return one_by_one(inputs.concepts(), partial(_handle, asked, args.json), args.json)


def _handle(diagnose: Callable[[Concept], Separation], as_json: bool, concept: Concept) -> str:
    found = diagnose(concept)
    if as_json:
        print_json(separation_to_json(found))
    else:
        print_sections(separation_sections(found))
    return found.status
