"""`oracle separation`: whether a regression on each table has finite estimates."""

import argparse
from typing import Any

from oracle.concepts.regression import RegressionFamily
from oracle.studies.contract import Command
from oracle.studies.flags import REGRESSION_HELP, add_choice, column_list, term_list
from oracle.studies.separation.findings import separation_sections
from oracle.studies.separation.json_form import separation_to_json

_DESCRIPTION = """\
Will a logistic, ordinal or Poisson regression converge? Find complete or quasi-complete separation, the rows
that are predicted perfectly, and the coefficients with no finite estimate.

examples:
  oracle separation patients.csv --target ill --ignore id
  oracle separation patients.csv --regression 'ill ~ age*dose + C(site)'
  oracle separation trade.csv --regression 'flow ~ tariff + C(exporter) + C(importer)' --family poisson
  oracle separation batches.csv --regression 'dead ~ dose' --trials n
  oracle separation patients.csv --json | oracle verify - patients.csv

exit status: 0 settled, with or without separation, 2 bad usage or input, or no server, 3 undecided"""
_KEYWORDS = ("degree", "terms", "regression", "family", "trials", "order", "reference", "products_alone")


def _add_flags(parser: argparse.ArgumentParser) -> None:
    model = parser.add_argument_group("the model")
    add = model.add_mutually_exclusive_group().add_argument
    add("--regression", metavar="FORMULA", help=REGRESSION_HELP)
    add("--degree", type=int, metavar="K", help="or an intercept and every term up to this degree (default: 1)")
    add(
        "--terms", type=term_list, metavar="LIST", help="or an intercept and these terms, such as 'a,b,a*b,t^2'"
    )
    add_choice(model, "--family", RegressionFamily, "what the outcome is (default: two or more classes)")
    add = model.add_argument
    add("--trials", metavar="COL", help="the outcome counts the successes out of so many trials")
    add("--order", type=column_list, metavar="LABEL,LABEL", help="an ordinal outcome's classes, lowest first")
    add("--reference", metavar="LABEL", help="take log-odds against this class (default: the first)")
    add("--products-alone", action="store_true", help="a product in --terms is meant without its main effects")


def _keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _KEYWORDS}


COMMAND = Command(
    description=_DESCRIPTION,
    add_flags=_add_flags,
    keywords=_keywords,
    report=lambda found, concept, reports: separation_sections(found, concept),
    to_json=separation_to_json,
    tables_only=True,
    reading={"offers_families": True},
)
