"""The arguments that name concepts and say how to read them, shared by every command."""

import argparse
import csv
import io
import math
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from oracle.answers.question import Model
from oracle.base.errors import InputError
from oracle.base.limits import CUT_LEAVES
from oracle.base.wording import as_unicode, quote, shorten
from oracle.cli.arguments.names import uniquely_named
from oracle.cli.output import say
from oracle.concepts.formats.allowance import reading_within
from oracle.concepts.formats.catalogue import EXTENSIONS, FORMATS, extension
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.folder import files_in, is_one_source
from oracle.concepts.formats.formula.parser import read_formula
from oracle.concepts.formats.read import SKIPPED_FILES, ReadKeywords, read_with
from oracle.concepts.formats.recorded import Recorded
from oracle.concepts.formats.regression import parse_regression, regression_terms
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.reading import DateOrder, DecimalMark, MissingRule
from oracle.studies.flags import column_list, values_of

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
    skipped: str | None = None

    @property
    def is_piped(self) -> bool:
        with suppress(OSError, ValueError):  # reading it says what is wrong
            return self.path == STDIN or stat.S_IFMT(Path(self.path).stat().st_mode) not in (
                stat.S_IFREG,
                stat.S_IFDIR,
            )
        return False


@dataclass(frozen=True)
class Inputs:
    """What the arguments ask to be read, and how. Folders are listed already; nothing else is opened yet.

    A `reader` stands in for `read_source`. With `lenient_formulas`, a name such as x1x2 is taken as it stands.
    """

    sources: list[Source]
    formulas: list[str]
    keywords: ReadKeywords
    reader: Callable[[Source, ReadKeywords], Iterator[Concept | Unreadable]] | None = None
    lenient_formulas: bool = False

    def concepts(self) -> Iterator[Concept | Unreadable]:
        """Lazily, the files' first. Whatever cannot be read comes as `Unreadable`."""
        reader = self.reader or read_source
        from_files = chain.from_iterable(reader(source, self.keywords) for source in self.sources)
        given = (
            _read_formula(as_unicode(text), self.lenient_formulas, self.keywords) for text in self.formulas
        )
        return uniquely_named(chain(from_files, given))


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
    add(
        "--categorical-up-to",
        type=int,
        metavar="N",
        help="integer columns of at most N distinct values hold levels (default: numbers are numeric)",
    )
    add("--positive", metavar="LABEL", help="set this class against all the others")
    add(
        "--missing",
        choices=values_of(MissingRule),
        metavar="RULE",
        help="refuse a missing number (default), drop each row with a missing value, or add an indicator",
    )
    add("--counts", metavar="COL", help="the column that says how many equal rows each row stands for")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a table's first row names its columns")
    for flag, text in (
        ("--skip-lines", "lines that are no data, such as 1-3,10"),
        ("--keep-lines", "lines that are data, although they look like a comment, totals or names"),
    ):
        add(flag, type=line_list, action="extend", metavar="LINES", help=text)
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
    add(
        "--dates",
        choices=values_of(DateOrder),
        metavar="ORDER",
        help="dmy or mdy, for dates such as 01/02/2024",
    )
    add("--strict", action="store_true", help="refuse a folder that has files of no known format")


def line_list(text: str) -> list[int]:
    """Numbers and ranges, such as 1-3,10."""
    ranges = [re.fullmatch(r"\s*([1-9][0-9]{0,6})(?:-([1-9][0-9]{0,6}))?\s*", part) for part in text.split(",")]
    lines = [range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0) for found in ranges]
    if not all(lines):
        raise argparse.ArgumentTypeError(f"expected lines such as 1-3,10, not {quote(text)}")
    return list(chain.from_iterable(lines))


def reading_keywords(args: argparse.Namespace, model: str | None) -> ReadKeywords:
    """For the Gaussian model, every column is numeric unless the user gave some kinds."""
    numeric, categorical = ("all" if given == ["all"] else given for given in (args.numeric, args.categorical))
    if model == Model.GAUSSIAN and not numeric and not categorical:
        numeric = "all"
    named = {key: getattr(args, key, None) for key in ("regression", "family", "trials")}
    modelled: Any = {key: given for key, given in named.items() if given is not None}
    keywords = ReadKeywords(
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
        categorical_up_to=args.categorical_up_to,
        skip_lines=args.skip_lines,
        keep_lines=args.keep_lines,
        dates=args.dates,
        terms=getattr(args, "terms", None),
    )
    keywords.update(modelled)
    return keywords


def reading_flags(args: argparse.Namespace) -> tuple[str, ...]:
    """The arguments with which another command reads the files in the same way."""
    flags = []
    for name, value in reading_keywords(args, None).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{'' if value else 'no-'}{flag}")
        elif value is not None and name not in ("terms", "regression"):
            line = io.StringIO()
            csv.writer(line, lineterminator="").writerow(value if isinstance(value, list) else ())
            flags.append(f"--{flag}={line.getvalue() or value}")
    return tuple(flags)


def inputs_of(args: argparse.Namespace, leave_out: Collection[Path] = ()) -> Inputs:
    """`leave_out` names files to pass over in a folder, such as the command's own output."""
    if not args.files and not args.formulas:
        raise InputError("no concept is given: name a file, - for standard input, or a formula with -e")
    if args.files.count(STDIN) > 1:
        raise InputError("standard input can be read only once")
    found = [source for path in args.files for source in _sources_in(path, args.format is not None, leave_out)]
    uses = Counter(source.name for source in found)
    sources = [replace(each, name=as_unicode(each.path)) if uses[each.name] > 1 else each for each in found]
    keywords = reading_keywords(args, getattr(args, "model", None))
    keywords["time_limit"] = getattr(args, "time_limit", math.inf)
    keywords["memory_limit"] = getattr(args, "memory_limit", None)
    return Inputs(sources, args.formulas, keywords)


def with_regression_terms(args: argparse.Namespace, inputs: Inputs) -> Inputs:
    """Set `args.terms` to what `--regression` stands for, and return the inputs, which that has had to read.

    The terms depend on the kinds of a table's columns, and one question is asked of all the tables.
    """
    if args.regression is None:
        return inputs
    if args.terms is not None or args.degree is not None:
        raise InputError("--regression gives the terms, so leave out --terms and --degree")
    if inputs.formulas:
        raise InputError("--regression needs a table with rows and a target, not a formula given with -e")
    items = {source: list(read_source(source, inputs.keywords)) for source in inputs.sources}
    for item in chain.from_iterable(items.values()):
        if not isinstance(item, Unreadable):
            terms = regression_terms(item, args.regression)
            if args.terms is not None and set(map(_unordered, terms)) != set(map(_unordered, args.terms)):
                raise InputError(
                    "the regression stands for other terms here than in the tables before; ask about it alone",
                    item.name,
                )
            args.terms = terms
            _spell_out_columns(args, item)
    return replace(inputs, reader=lambda source, _: iter(items[source]))


def _spell_out_columns(args: argparse.Namespace, table: Concept) -> None:
    """Set the flags that read a table as the regression did, for advice to run a command that takes none."""
    if (reading := table.space.reading) is not None:
        levels = [each.column for each in parse_regression(args.regression).named if each.categorical]
        kept = [name for name in [*(args.categorical or ()), *levels] if name not in reading.ignored]
        args.target, args.ignore = reading.target, list(reading.ignored) or None
        args.categorical = list(dict.fromkeys(kept)) or None


def _unordered(term: list[str]) -> tuple[str, ...]:
    return tuple(sorted(term))


def _sources_in(given: str, any_extension: bool, leave_out: Collection[Path]) -> list[Source]:
    path = Path(given)
    if given == STDIN:
        return [Source(given, "stdin")]
    if is_one_source(path):
        return [Source(given, as_unicode(path.name or path.resolve().name))]
    own = {output.resolve() for output in (*leave_out, Path("/dev/stdout"))}
    try:
        files, skipped = files_in(path, any_extension, own)
    except InputError as error:
        return [Source(given, as_unicode(given), fault=str(error))]
    sources = [Source(str(file), as_unicode(file.relative_to(path).as_posix())) for file in files]
    return [replace(source, skipped=skipped) for source in sources[:1]] + sources[1:]


def read_source(
    source: Source, keywords: ReadKeywords, saved: Callable[[str], Recorded] = lambda name: Recorded()
) -> Iterator[Concept | Unreadable]:
    """`saved` gives what a saved result records of the source or table of some name."""
    if source.skipped and keywords.get("strict"):
        yield Unreadable(SKIPPED_FILES, source.skipped)
    elif source.skipped:
        say(f"oracle: warning: {source.skipped}")
    if source.fault is not None:
        yield Unreadable(source.name, source.fault)
        return
    others: dict[str, Any] = dict(keywords)
    format = others.pop("format", None)
    try:
        file = _stdin() if source.path == STDIN else source.path
        yield from read_with(file, source.name, format, Choices(saved=saved, **others))
    except InputError as error:
        meant_as_formula = set(source.path) & set("&|^(>") and not os.path.lexists(source.path)
        hint = "; if it is a formula, put -e before it" if meant_as_formula else ""
        yield Unreadable(source.name, f"{error}{hint}")


def _read_formula(text: str, lenient: bool, keywords: ReadKeywords) -> Concept | Unreadable:
    if extension(text) in EXTENSIONS and os.path.lexists(text):  # it may even parse, as a variable's name
        return Unreadable(text, f"{quote(text)} is a file, not a formula; leave out the -e")
    try:
        with reading_within(keywords.get("time_limit"), keywords.get("memory_limit")):
            return read_formula(text, lenient=lenient)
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
