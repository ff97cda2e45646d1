"""Kinds of command-line flag that the studies share with the other commands."""

import argparse
import csv
import re
from enum import StrEnum

from oracle.base.wording import as_unicode

REGRESSION_HELP = "the target, columns and terms as a formula of R's, such as 'y ~ a*b + C(site)'"

_POWER = re.compile(r"(.+?)\s*\^\s*([1-9][0-9]?)")


def term_list(text: str) -> list[list[str]]:
    """Parse terms such as `a, a*b, t^2`. The constant is always allowed, so `1` adds nothing."""
    terms = []
    for product in filter(None, map(str.strip, as_unicode(text).split(","))):
        names: list[str] = []
        for factor in map(str.strip, product.split("*")):
            if not factor:
                raise argparse.ArgumentTypeError(f"{product!r} lacks a name beside a *; a power is written t^2")
            power = _POWER.fullmatch(factor)
            names += [power[1]] * int(power[2]) if power else [factor]
        terms += [names] * (product != "1")
    return terms


def column_list(text: str) -> list[str]:
    """A name that holds a comma goes in double quotes, as in CSV."""
    return [name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row]


def values_of(kind: type[StrEnum]) -> list[str]:
    """Return an enum's values, as a flag's choices."""
    return [choice.value for choice in kind]


def add_choice(
    group: argparse._ActionsContainer, flag: str, kind: type[StrEnum], help: str, default: StrEnum | None = None
) -> None:
    """Add a flag that takes one of an enum's values."""
    group.add_argument(flag, choices=values_of(kind), default=default, help=help)
