"""The arguments that name concepts and say how to read them, shared by every command."""

import argparse
import csv
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from oracle.answer.question import Model
from oracle.cli.arguments.names import uniquely_named
from oracle.cli.arguments.questions import values_of
from oracle.cli.output import say
from oracle.concept.kinds import Concept, Unreadable
from oracle.concept.notes import ReadingWarning, warnings_in
from oracle.errors import InputError
from oracle.formats.catalogue import EXTENSIONS, FORMATS, extension
from oracle.formats.columns.choices import DecimalMark, MissingRule
from oracle.formats.folder import files_in, telling_of
from oracle.formats.formula.parser import from_formula
from oracle.formats.read import ReadKeywords, read, strictly
from oracle.formats.wording import as_unicode, quote, shorten
from oracle.limits import CUT_LEAVES

STDIN = "-"
INPUT_USAGE = "[FILE ... | -] [-e FORMULA] ... [options]"


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or standard input. Its concepts are named after `name`. A bad folder has a `fault` instead.

    A folder's first file carries the warning about any that were `skipped`.
    """

    path: str
    name: str
    fault: str | None = None
    skipped: ReadingWarning | None = None

    @property
    def is_piped(self) -> bool:
        if self.fault is not None:
            return False
        return self.path == STDIN or (os.path.exists(self.path) and not os.path.isfile(self.path))  # noqa: PTH110, PTH113


@dataclass(frozen=True)
class Inputs:
    """What the arguments ask to be read, and how. Folders are listed already; nothing else is opened yet.

    A `reader` stands in for `read_source`.
    """

    sources: list[Source]
    formulas: list[str]
    keywords: ReadKeywords
    reader: Callable[[Source, ReadKeywords], Iterator[Concept | Unreadable]] | None = None

    def concepts(self) -> Iterator[Concept | Unreadable]:
        """Lazily, the files' first. Whatever cannot be read comes as `Unreadable`."""
        reader = self.reader or read_source
        from_files = chain.from_iterable(reader(source, self.keywords) for source in self.sources)
        given = map(_read_formula, map(as_unicode, self.formulas))
        return uniquely_named(chain(from_files, map(strictly, given) if self.keywords.get("strict") else given))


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
        add(flag, type=column_list, action="extend", metavar="COL,COL", help=text)
    add("--positive", metavar="LABEL", help="set this class against all the others")
    add(
        "--missing",
        choices=values_of(MissingRule),
        metavar="RULE",
        help="where a number is missing: refuse (default), drop the row, or add an indicator column",
    )
    add("--counts", metavar="COL", help="the column that says how many equal rows each row stands for")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a table's first row names its columns")
    add(
        "--sheet", metavar="NAME", help="one sheet of a workbook, by name or number (default: all with a table)"
    )
    add(
        "--cuts",
        type=int,
        choices=range(1, CUT_LEAVES + 1),
        metavar="K",
        help="of a netlist: every node's cuts of up to K inputs, not the outputs",
    )
    add(
        "--decimal",
        choices=values_of(DecimalMark),
        metavar="MARK",
        help="point or comma: the decimal mark, where a number such as 1,234 could have either",
    )
    add("--strict", action="store_true", help="refuse an input that would get a warning about how it was read")


def column_list(text: str) -> list[str]:
    """A name that holds a comma goes in double quotes, as in CSV."""
    return [name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row]


def reading_keywords(args: argparse.Namespace, model: str | None) -> ReadKeywords:
    """For the Gaussian model, every column is numeric unless the user gave some kinds."""
    numeric, categorical = ("all" if given == ["all"] else given for given in (args.numeric, args.categorical))
    if model == Model.GAUSSIAN and not numeric and not categorical:
        numeric = "all"
    return ReadKeywords(
        format=args.format,
        target=args.target,
        ignore=args.ignore,
        numeric=numeric,
        categorical=categorical,
        positive=args.positive,
        header=args.header,
        missing=None if args.missing == MissingRule.REFUSE else args.missing,  # the same, for --resume
        counts=args.counts,
        sheet=args.sheet,
        cuts=args.cuts,
        decimal=args.decimal,
        strict=args.strict or None,
    )


def inputs_of(args: argparse.Namespace, leave_out: Collection[Path] = ()) -> Inputs:
    """`leave_out` names files to pass over in a folder, such as the command's own output."""
    if not args.files and not args.formulas:
        raise InputError("no concept is given: name a file, - for standard input, or a formula with -e")
    if args.files.count(STDIN) > 1:
        raise InputError("standard input can be read only once")
    found = [source for path in args.files for source in _sources_in(path, args.format is not None, leave_out)]
    uses = Counter(source.name for source in found)
    sources = [replace(each, name=as_unicode(each.path)) if uses[each.name] > 1 else each for each in found]
    return Inputs(sources, args.formulas, reading_keywords(args, getattr(args, "model", None)))


def _sources_in(given: str, any_extension: bool, leave_out: Collection[Path]) -> list[Source]:
    path = Path(given)
    if given == STDIN:
        return [Source(given, "stdin")]
    if not os.path.isdir(given):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [Source(given, as_unicode(path.name))]
    own = {output.resolve() for output in (*leave_out, Path("/dev/stdout"))}
    try:
        files, skipped = files_in(path, any_extension, own)
    except InputError as error:
        return [Source(given, as_unicode(given), fault=str(error))]
    sources = [Source(str(file), as_unicode(file.relative_to(path).as_posix())) for file in files]
    return [replace(source, skipped=skipped) for source in sources[:1]] + sources[1:]


def with_warnings_shown(items: Iterable[Concept | Unreadable]) -> Iterator[Concept | Unreadable]:
    """The items, with their warnings printed on stderr as they pass. It is for output that shows no notes.

    The concepts of one file share their notes, so a warning is printed for the first of them only.
    """
    told: object = None
    for item in items:
        if not isinstance(item, Unreadable) and item.notes is not told:
            for warning in warnings_in(told := item.notes):
                say(f"oracle: {item.name}: {warning.note}")
        yield item


def read_source(source: Source, keywords: ReadKeywords) -> Iterator[Concept | Unreadable]:
    return telling_of(source.skipped, _read_source(source, keywords), keywords.get("strict"))


def _read_source(source: Source, keywords: ReadKeywords) -> Iterator[Concept | Unreadable]:
    if source.fault is not None:
        yield Unreadable(source.name, source.fault)
        return
    try:
        yield from read(_stdin() if source.path == STDIN else source.path, **(keywords | {"name": source.name}))
    except InputError as error:
        meant_as_formula = set(source.path) & set("&|^(>") and not os.path.lexists(source.path)
        hint = "; if it is a formula, put -e before it" if meant_as_formula else ""
        yield Unreadable(source.name, f"{error}{hint}")


def _read_formula(text: str) -> Concept | Unreadable:
    if extension(text) in EXTENSIONS and os.path.lexists(text):  # it may even parse, as a variable's name
        return Unreadable(text, f"{quote(text)} is a file, not a formula; leave out the -e")
    try:
        return from_formula(text)
    except InputError as error:
        message = str(InputError(error.cause, f"formula {quote(text)}", error.line, error.column))
        if re.fullmatch(r"0x[0-9a-fA-F]+|[01-]{2,}", text):
            message += f"; if it is a truth table, pipe it in: echo {shorten(text)} | oracle solve -"
        return Unreadable(shorten(text, 80), message)


def _stdin() -> BinaryIO:
    """Unbuffered: Python aborts at exit if a waiting thread holds the lock of the buffered stream."""
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
