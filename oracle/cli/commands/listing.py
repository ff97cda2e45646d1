"""`oracle listing`: the concepts in full, and the reference checker that reads them."""

import argparse
import sys
from importlib.resources import files

from oracle.answers.json.listing import listing_lines
from oracle.answers.question import Model
from oracle.base.errors import InputError
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.cli.arguments.inputs import INPUT_USAGE, add_input_arguments, inputs_of
from oracle.cli.output import Exit, complain, write_bytes
from oracle.concepts.kinds import Unreadable, is_wide, list_if_narrow
from oracle.studies.flags import values_of

DESCRIPTION = """\
Write concepts out as they were read, one example to a line of JSON. With this listing, saved answers can be
checked by the reference checker: one short file that needs only Python's standard library.

examples:
  oracle solve patients.csv --target ill --json > answers.jsonl
  oracle listing patients.csv --target ill > listing.jsonl
  oracle listing --checker > reference_checker.py
  python reference_checker.py answers.jsonl listing.jsonl"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = f"oracle listing {INPUT_USAGE}"
    add_input_arguments(parser)
    parser.add_argument("--model", choices=values_of(Model), help="as given to solve: gaussian reads numbers")
    parser.add_argument("--checker", action="store_true", help="write the reference checker instead")


def run(args: argparse.Namespace) -> int:
    if args.checker:
        if args.files or args.formulas:
            raise InputError("--checker writes the program alone; list the concepts in a run without it")
        write_bytes(files("oracle.check").joinpath("reference_checker.py").read_bytes())
        return Exit.OK
    code = Exit.OK
    for item in inputs_of(args).concepts():
        if isinstance(item, Unreadable):
            complain(item.message)
            code = Exit.BAD_INPUT
        elif is_wide(concept := list_if_narrow(item)):
            size = f"{len(item.variables):,} variables, and only {TRUTH_TABLE_VARIABLES} can be listed"
            complain(f"{item.name} has {size}; check its answer with `oracle verify`")
            code = Exit.BAD_INPUT
        else:
            sys.stdout.buffer.writelines(f"{line}\n".encode() for line in listing_lines(concept))
    return code
