"""`oracle separation`: whether a logistic regression on each table has finite estimates."""

import argparse
from typing import Any

from oracle.studies.contract import Command
from oracle.studies.flags import term_list
from oracle.studies.separation.findings import separation_sections
from oracle.studies.separation.json_form import separation_to_json

_DESCRIPTION = """\
Will a logistic regression converge? Find complete or quasi-complete separation, the rows that are predicted
perfectly, and the coefficients with no finite estimate.

examples:
  oracle separation patients.csv --target ill --ignore id
  oracle separation patients.csv --terms 'age, dose, age*dose' --categorical dose
  oracle separation cells.csv --counts n
  oracle separation patients.csv --json | oracle verify - patients.csv

exit status: 0 settled, with or without separation, 2 bad usage or input, or no server, 3 undecided"""


def _add_flags(parser: argparse.ArgumentParser) -> None:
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


def _keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("degree", "terms", "reference", "products_alone")}


COMMAND = Command(
    description=_DESCRIPTION,
    add_flags=_add_flags,
    keywords=_keywords,
    report=lambda found, concept, reports: separation_sections(found),
    to_json=separation_to_json,
    tables_only=True,
)
