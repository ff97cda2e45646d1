"""The arguments that name concepts and say how to read them, shared by every command."""

import argparse
import csv
import os
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from oracle.cli.arguments.names import uniquely_named
from oracle.cli.terminal import say
from oracle.concept.kinds import Concept, Unreadable
from oracle.concept.notes import warnings_in
from oracle.errors import InputError
from oracle.formats.columns.choices import MissingRule
from oracle.formats.detect import EXTENSIONS, extension
from oracle.formats.folder import files_in
from oracle.formats.formula.parser import from_formula
from oracle.formats.read import FORMATS, ReadKeywords, read
from oracle.formats.wording import as_unicode, quote, shorten

STDIN = "-"


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or standard input. Its concepts are named after `name`."""

    path: str
    name: str


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a file or folder of concepts; - is stdin")
    parser.add_argument(
        "-e",
        dest="formulas",
        action="append",
        default=[],
        metavar="FORMULA",
        help="a formula, such as 'a & (b | !c)'; may be repeated",
    )
    add = parser.add_argument_group("reading files (COL is a column's name, or its number from 1)").add_argument
    add("--format", choices=FORMATS, metavar="NAME", help=f"{', '.join(FORMATS)} (default: detected)")
    add("--target", metavar="COL", help="the column of labels (default: one named like a class, or the last)")
    for flag, text in (
        ("--ignore", "columns to leave out"),
        ("--numeric", "columns that hold numbers, or 'all'"),
        ("--categorical", "columns that hold levels, or 'all'"),
    ):
        add(flag, type=_columns, action="extend", metavar="COL,COL", help=text)
    add("--positive", metavar="LABEL", help="set this class against all the others")
    add(
        "--missing",
        choices=[rule.value for rule in MissingRule],
        metavar="RULE",
        help="where a number is missing: refuse (default), drop the row, or add an indicator column",
    )
    add("--counts", metavar="COL", help="the column that says how many equal rows each row stands for")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a table's first row names its columns")


def _columns(text: str) -> list[str]:
    """A name that holds a comma goes in double quotes, as in CSV."""
    return [name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row]


def reading_keywords(args: argparse.Namespace) -> ReadKeywords:
    numeric, categorical = ("all" if given == ["all"] else given for given in (args.numeric, args.categorical))
    if getattr(args, "model", None) == "gaussian" and not numeric and not categorical:
        numeric = "all"
    return ReadKeywords(
        format=args.format,
        target=args.target,
        ignore=args.ignore,
        numeric=numeric,
        categorical=categorical,
        positive=args.positive,
        header=args.header,
        missing=None if args.missing == "refuse" else args.missing,  # a job may be resumed with either
        counts=args.counts,
    )


def concepts(args: argparse.Namespace) -> Iterator[Concept | Unreadable]:
    """Every concept that the arguments name, lazily. Whatever cannot be read comes as `Unreadable`."""
    return concepts_in(sources(args), args)


def sources(args: argparse.Namespace, leave_out: Collection[Path] = ()) -> list[Source | Unreadable]:
    """The files to read, with folders listed. `leave_out` keeps a job's own output out of that listing."""
    if not args.files and not args.formulas:
        raise InputError("no concept is given: name a file, - for standard input, or a formula with -e")
    if args.files.count(STDIN) > 1:
        raise InputError("standard input can be read only once")
    found = [source for path in args.files for source in _listed(path, args.format is not None, leave_out)]
    uses = Counter(source.name for source in found)
    return [
        Source(source.path, as_unicode(source.path))
        if isinstance(source, Source) and uses[source.name] > 1
        else source
        for source in found
    ]


def _listed(given: str, any_extension: bool, leave_out: Collection[Path]) -> list[Source | Unreadable]:
    path = Path(given)
    if given == STDIN:
        return [Source(given, "stdin")]
    if not os.path.isdir(given):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [Source(given, as_unicode(path.name))]
    try:
        files = files_in(path, any_extension)
    except InputError as error:
        return [Unreadable(as_unicode(given), str(error))]
    own = {output.resolve() for output in (*leave_out, Path("/dev/stdout"))}
    return [
        Source(str(file), as_unicode(file.relative_to(path).as_posix()))
        for file in files
        if file.resolve() not in own
    ]


def concepts_in(found: list[Source | Unreadable], args: argparse.Namespace) -> Iterator[Concept | Unreadable]:
    return uniquely_named(_read_all(found, args.formulas, reading_keywords(args)))


def with_warnings_shown(items: Iterable[Concept | Unreadable]) -> Iterator[Concept | Unreadable]:
    """For output that shows people no notes: a warning about how a file was read goes to stderr.

    The concepts of one file share their notes, and only the first of them is named.
    """
    told: object = None
    for item in items:
        if not isinstance(item, Unreadable) and item.notes is not told:
            for warning in warnings_in(told := item.notes):
                say(f"oracle: {item.name}: {warning.note}")
        yield item


def _read_all(
    found: list[Source | Unreadable], formulas: list[str], keywords: ReadKeywords
) -> Iterator[Concept | Unreadable]:
    for source in found:
        if isinstance(source, Unreadable):
            yield source
            continue
        try:
            yield from read(
                _stdin() if source.path == STDIN else source.path, **(keywords | {"name": source.name})
            )
        except InputError as error:
            yield Unreadable(source.name, str(error) + _formula_hint(source.path))
    for text in map(as_unicode, formulas):
        if extension(text) in EXTENSIONS and os.path.lexists(text):  # it may even parse, as a variable's name
            yield Unreadable(text, f"{quote(text)} is a file, not a formula; leave out the -e")
            continue
        try:
            yield from_formula(text)
        except InputError as error:
            place = InputError(error.cause, f"formula {quote(text)}", error.line, error.column)
            yield Unreadable(shorten(text, 80), str(place) + _table_hint(text))


def _stdin() -> BinaryIO:
    """Unbuffered: Python aborts at exit if a waiting thread holds the lock of the buffered stream."""
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


def _formula_hint(path: str) -> str:
    meant_as_formula = set(path) & set("&|^(>") and not os.path.lexists(path)
    return "; if it is a formula, put -e before it" if meant_as_formula else ""


def _table_hint(text: str) -> str:
    is_table = re.fullmatch(r"0x[0-9a-fA-F]+|[01-]{2,}", text)
    return f"; if it is a truth table, pipe it in: echo {shorten(text)} | oracle solve -" if is_table else ""
