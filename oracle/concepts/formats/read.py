"""Reads concepts from a file, folder or stream, and detects its format from the evidence in it."""

import io
import os
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Unpack

from oracle.base.errors import InputError, InputWarning
from oracle.base.wording import as_unicode, quote
from oracle.concepts.formats.allowance import each_within
from oracle.concepts.formats.catalogue import EXTENSIONS, FORMATS, extension
from oracle.concepts.formats.columns.choices import Choices, TableKeywords
from oracle.concepts.formats.folder import files_in, is_one_source
from oracle.concepts.formats.foreign import refuse_foreign
from oracle.concepts.formats.recorded import Recorded, Saved, recorded_in
from oracle.concepts.formats.table.parquet import holds_parts
from oracle.concepts.formats.text import Text, opened
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.reading import DOUBT, guesses_in

SKIPPED_FILES = "skipped files"

_SAMPLE_LINES = 40


class ReadKeywords(TableKeywords, total=False):
    format: str | None
    header: bool | None
    name: str | None
    sheet: str | int | None
    cuts: int | None
    decimal: str | None
    as_in: Saved | None
    expects_counts: bool
    offers_families: bool
    time_limit: float
    memory_limit: int | None


def read(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    format: str | None = None,
    header: bool | None = None,
    name: str | None = None,
    sheet: str | int | None = None,
    cuts: int | None = None,
    decimal: str | None = None,
    as_in: Saved | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    **keywords: Unpack[TableKeywords],
) -> Iterator[Concept | Unreadable]:
    """Read the concepts in a source, lazily and in order.

    A bad concept among many, or a bad file in a folder, comes as `Unreadable`. A column is given by its name,
    or by its number from 1.

    Args:
        source: a file, a folder, a binary stream, or "-" for standard input.
        format: by default it is told from the content and the extension.
        header: whether a table's first row names its columns.
        name: stands in for the source's own name in those of its concepts.
        sheet: one sheet of a workbook, by its name or its number from 1.
        cuts: a netlist gives every node's cuts of up to so many inputs, in place of its outputs.
        decimal: "point" or "comma", where a number such as 1,234 could have either mark.
        as_in: a saved answer. The source is read as it records, with no other keyword needed.
        time_limit: in seconds, for reading each concept; none by default.
        memory_limit: in bytes; half of the machine's memory by default.
        keywords: for tables, these.
            target: the column of classes. positive: a class to set against the rest.
            ignore, numeric, categorical: lists of columns, or "all".
            categorical_up_to: a column of at most so many different integers is categorical.
            missing: "refuse" a missing number, "drop" each row with a missing value, or add an "indicator"
                column.
            counts: the column that says how many equal rows each row stands for.
            skip_lines, keep_lines: lines that are no data, and lines that are although they look otherwise.
            dates: "dmy" or "mdy", where a date such as 01/02/2024 could have either order.
            terms: those that will be asked about. Gaps in any other column then cost no rows.
            regression: one of R's formulas, which settles the target, the columns in use and those of levels.
            family, trials: as for `separation`. With "poisson" or trials, the target holds numbers.
            strict: refuse a folder that has files of no known format, in place of an `InputWarning`.

    Raises:
        InputError: the source as a whole cannot be read, or only by a guess that could change the answer.
            If a limit is the cause, it is a `LimitError` too.
    """
    recorded = recorded_in(as_in) if as_in is not None else Recorded()
    choices = Choices(
        header=header,
        sheet=sheet,
        cuts=cuts,
        decimal=decimal,
        saved=lambda _: recorded,
        recorded=recorded,
        time_limit=time_limit,
        memory_limit=memory_limit,
        **keywords,
    )
    return read_with(source, name, format, choices)


def read_with(
    source: Any, name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    """`read`, for a caller that has made its `Choices`."""
    if format is not None and format not in FORMATS:
        raise InputError(f"there is no format {quote(str(format))}; there are {', '.join(FORMATS)}")
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise InputError(f"expected a path or a binary stream, not {type(source).__name__}")
    is_path = isinstance(source, str | os.PathLike) and source != "-"
    if is_path and not is_one_source(Path(source), join_parts=not choices.recorded.lenient):
        return _read_folder(Path(source), name, format, choices)
    return _read_one(source, name, format, choices)


def _read_folder(
    folder: Path, name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    files, skipped = files_in(folder, format is not None, join_parts=not choices.recorded.lenient)
    if skipped and choices.strict:
        yield Unreadable(SKIPPED_FILES, skipped)
    elif skipped:
        warnings.warn(f"{as_unicode(str(folder))}: {skipped}", InputWarning, stacklevel=2)
    for path in files:
        inner = as_unicode((Path(name or "") / path.relative_to(folder)).as_posix())
        try:
            yield from _read_one(path, inner, format, choices)
        except InputError as error:
            yield Unreadable(inner, str(error))


def _read_one(
    source: object, name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    """Read one source within the limits."""
    return each_within(_read_source(source, name, format, choices), choices.time_limit, choices.memory_limit)


def _read_source(
    source: object, name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    """Read one source. If a saved result allows it, what is refused is read again leniently, with a note."""
    with opened(source, name) as text:
        text.recorded = choices.saved(text.name)
        items = _concepts_in(text, format, choices)
        if text.recorded.guess_if_refused and not text.is_piped and (again := _reopened(source)) is not None:
            items = _with_guesses(items, _read_leniently(again, name, format, choices))
        yield from items


def _reopened(source: object) -> object | None:
    """Return the source in a form that can be read from its start again, if it has one."""
    if isinstance(source, io.BytesIO):
        return io.BytesIO(source.getvalue())
    return source if isinstance(source, str | os.PathLike) and source != "-" else None


def _read_leniently(
    source: object, name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    with opened(source, name) as text:
        text.recorded = replace(choices.saved(text.name), lenient=True)
        yield from _concepts_in(text, format, choices)


def _with_guesses(
    strict: Iterator[Concept | Unreadable], lenient: Iterator[Concept | Unreadable]
) -> Iterator[Concept | Unreadable]:
    """Yield the strict reading's items, with the lenient one's in place of those that it refuses."""
    behind = 0  # items that the lenient reading has yet to pass; it is not begun unless it is needed
    held: list[
        Concept | Unreadable
    ] = []  # the latest item, which carries the note if the file's end is refused
    try:
        for item in strict:
            yield from held
            if isinstance(item, Unreadable):
                held, behind = [_noting_guess(next(islice(lenient, behind, None), item), item.message)], 0
            else:
                held, behind = [item], behind + 1
    except InputError as refusal:
        try:
            rest = list(islice(lenient, behind, None))
        except InputError:
            yield from held
            raise refusal from None
        held = [_noting_guess(item, str(refusal)) for item in (*held, *rest)]
    yield from held


def _noting_guess(item: Concept | Unreadable, refusal: str) -> Concept | Unreadable:
    if isinstance(item, Unreadable) or guesses_in(item.notes):
        return item
    return replace(item, notes=(*item.notes, f"{DOUBT}{refusal}"))


def _concepts_in(text: Text, format: str | None, choices: Choices) -> Iterator[Concept | Unreadable]:
    format = format or text.recorded.format
    text.format_given = format is not None
    text.format = format = format if format and format in FORMATS else detect(text)
    text.growth = FORMATS[format].growth
    if choices.cuts is not None and not FORMATS[format].has_cuts:
        raise InputError(f"only a netlist has cuts, but this was read as {format}; leave out --cuts")
    concepts = FORMATS[format].read(text, replace(choices, recorded=text.recorded))
    if (first := next(concepts, None)) is None:
        raise InputError(f"read as {format}, it holds no concept")
    yield first
    yield from concepts


def detect(text: Text, otherwise: str | None = None) -> str:
    """The format's name. It waits for one line only, so that a slow pipe is answered; if in doubt, for more."""
    if text.folder is not None:
        if not holds_parts(text.folder):
            raise InputError("it is a folder, and not one of Parquet parts")
        return "parquet"
    for name, format in FORMATS.items():
        if format.opening and format.opening(text.opening):
            return name
    if not (head := text.head(1)):
        raise InputError("there is nothing to read: it is empty, or opens with nothing but comments")
    found = None if head[0].startswith("<") else _by_lines(head, text.source)  # XML tells its kind later
    if found in (None, "table"):
        found = _by_lines(text.head(_SAMPLE_LINES), text.source) or otherwise
    if found is None:
        raise InputError(
            f"the format is not recognised (it opens with {quote(head[0])});"
            f" if it is one of {', '.join(FORMATS)}, say which with --format"
        )
    return found


def _by_lines(head: list[str], source: str) -> str | None:
    whole = [line.partition("#")[0].rstrip() for line in head]
    lines, by_extension = whole[:_SAMPLE_LINES], EXTENSIONS.get(extension(source))
    if by_extension and FORMATS[by_extension].opening and not FORMATS[by_extension].signature:
        by_extension = None  # that format is not text, and many programs call their tables of text .xls
    for name, format in FORMATS.items():
        if format.signature and format.signature(whole):
            return name
    refuse_foreign(lines[:1] if by_extension else lines)  # a table's cell may hold any text
    fitting = (name for name, format in FORMATS.items() if format.look and format.look(lines))
    return by_extension or next(fitting, None)
