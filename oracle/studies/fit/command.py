"""`oracle fit`: a regularised classifier for each table, and the interactions that help it."""

import argparse

from oracle.studies.contract import Command
from oracle.studies.fit.findings import fit_sections
from oracle.studies.fit.forms import fit_to_json

_DESCRIPTION = """\
Fit a regularised classifier to noisy rows, and name the interactions that help. The order is chosen by
log-loss on held-out rows. Unlike an answer of solve, the model is fitted and not proved.

examples:
  oracle fit patients.csv --target ill --ignore id
  oracle fit patients.csv --target ill --degree 2
  oracle fit patients.csv --target ill --json > model.jsonl
  oracle predict model.jsonl new.csv

exit status: 0 every table has a model, 2 bad usage or input, or no server, 3 a limit came before some model"""


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--degree", type=int, metavar="K", help="fit this order (default: the best on held-out rows)"
    )


COMMAND = Command(
    description=_DESCRIPTION,
    add_flags=_add_flags,
    keywords=lambda args: {"degree": args.degree},
    report=lambda found, concept, reports: fit_sections(found),
    to_json=fit_to_json,
    tables_only=True,
    threaded=True,
)
