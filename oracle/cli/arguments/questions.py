"""The arguments that say what is asked, and within which limits."""

import argparse
import math
import re
from functools import partial
from typing import TypedDict

from oracle.answers.question import Backend, Basis, Conflicts, Detail, Method, Minimise, Model, Options
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.studies.flags import REGRESSION_HELP, add_choice, term_list

_SIZE = re.compile(r"\s*([0-9]*\.?[0-9]+)\s*(?:([kmgt])i?)?b?\s*", re.IGNORECASE)


def add_question_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the question (default: what is the least degree?)")
    add, choice = group.add_argument, partial(add_choice, group)
    add("--degree", type=int, metavar="K", help="ask about this degree alone")
    add("--terms", type=term_list, metavar="LIST", help="ask about these terms alone, such as 'a,b,a*b,t^2'")
    add("--regression", metavar="FORMULA", help=REGRESSION_HELP)
    choice(
        "--model",
        Model,
        "tan: can tree-augmented naive Bayes do it? gaussian: which Gaussian model can?",
        Model.POLYNOMIAL,
    )
    choice("--minimise", Minimise, "find the best separator in this sense")
    choice("--basis", Basis, "count terms or weights in 0/1 (default) or ±1 variables", Basis.BINARY)
    add(
        "--all-degrees",
        action="store_true",
        help="minimise terms or weights over all degrees, not at the least",
    )
    choice(
        "--conflicts",
        Conflicts,
        "equal rows with different labels: inseparable (default), or keep the commonest label",
    )
    choice("--backend", Backend, "the solver of integer programs", Backend.ORTOOLS)
    choice(
        "--method", Method, "lp: OR-Tools alone proposes, with one linear program for each degree", Method.AUTO
    )
    add_limit_arguments(parser)


def add_limit_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("limits for each concept (past one, the answer is undecided)").add_argument
    add(
        "--time-limit",
        type=seconds,
        default=DEFAULT_TIME_LIMIT,
        metavar="SECONDS",
        help="(default: %(default)g)",
    )
    add("--memory-limit", type=size, metavar="SIZE", help="such as 500M or 4G (default: half of the memory)")


class Limits(TypedDict):
    time_limit: float
    memory_limit: int | None


def limits_of(args: argparse.Namespace) -> Limits:
    return Limits(time_limit=args.time_limit, memory_limit=args.memory_limit)


def options_of(args: argparse.Namespace, detail: Detail) -> Options:
    return Options.of(
        degree=args.degree,
        terms=args.terms,
        model=args.model,
        minimise=args.minimise,
        basis=args.basis,
        all_degrees=args.all_degrees,
        conflicts=args.conflicts or Conflicts.REFUSE,
        backend=args.backend,
        method=args.method,
        detail=detail,
        strict=getattr(args, "strict", False),
        **limits_of(args),
    )


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not value > 0:
        raise argparse.ArgumentTypeError(f"expected a positive number of seconds, not {text!r}")
    return value


def size(text: str) -> int:
    """A bare number is bytes."""
    found = _SIZE.fullmatch(text[:30])
    value = int(float(found[1]) * 1024 ** " kmgt".index((found[2] or " ").lower())) if found else 0
    if value < 1 << 20:
        raise argparse.ArgumentTypeError(f"expected a size of at least 1M, such as 500M or 4G, not {text!r}")
    return value
