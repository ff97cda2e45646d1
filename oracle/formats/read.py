"""The one way from a file, folder or stream to concepts."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Unpack

from oracle.concept.kinds import Concept, Unreadable
from oracle.concept.notes import strict_message, warnings_in
from oracle.errors import InputError
from oracle.formats.catalogue import FORMATS
from oracle.formats.columns.choices import Choices, TableKeywords
from oracle.formats.detect import detect
from oracle.formats.folder import files_in, telling_of
from oracle.formats.recorded import Noted, Recorded, recorded_in
from oracle.formats.text import Text
from oracle.formats.wording import as_unicode, quote


class ReadKeywords(TableKeywords, total=False):
    format: str | None
    header: bool | None
    name: str | None
    sheet: str | int | None
    cuts: int | None
    decimal: str | None
    as_in: Noted | Recorded | None


def read(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    format: str | None = None,
    header: bool | None = None,
    name: str | None = None,
    sheet: str | int | None = None,
    cuts: int | None = None,
    decimal: str | None = None,
    as_in: Noted | Recorded | None = None,
    **keywords: Unpack[TableKeywords],
) -> Iterator[Concept | Unreadable]:
    """The concepts in a file, a folder, a binary stream or standard input ("-"), lazily and in order.

    A bad concept among many, or a bad file in a folder, comes as `Unreadable`. A fault in the source as a
    whole raises `InputError`. `name` stands in for the source's own name in those of its concepts.
    `header` and the other keywords apply to tables; see `from_rows` for `missing` and `counts`.
    `sheet` chooses one sheet of a workbook, by its name or its number from 1. With `cuts`, a netlist gives
    every node's cuts of up to so many inputs, in place of its outputs.
    `decimal` is "point" or "comma". With `strict`, whatever would get a warning counts as bad.
    `as_in` is a saved answer: the source is read in the format and by the rules that its notes record.
    """
    if format is not None and format not in FORMATS:
        raise InputError(f"there is no format {quote(str(format))}; there are {', '.join(FORMATS)}")
    recorded = as_in if isinstance(as_in, Recorded) else recorded_in(as_in.notes if as_in else ())
    format = format or recorded.format
    choices = Choices(
        header=header, sheet=sheet, cuts=cuts, decimal=decimal, release_1=recorded.release_1, **keywords
    )
    if isinstance(source, str) and source == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed")
        return _read_text(
            Text(sys.stdin.buffer, name or "stdin", name or "stdin", bool(format)), format, choices
        )
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        return (_read_folder if os.path.isdir(path) else _read_file)(path, name, format, choices)  # noqa: PTH112
    if not hasattr(source, "read"):
        raise InputError(f"expected a path or a binary stream, not {type(source).__name__}")
    own = getattr(source, "name", None)
    name = name or (Path(own).name if isinstance(own, str) else "stream")
    return _read_text(Text(source, name, name, bool(format)), format, choices)


def _read_folder(
    folder: Path, name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    files, skipped = files_in(folder, any_extension=format is not None)
    yield from telling_of(skipped, _read_files(folder, files, name, format, choices), choices.strict)


def _read_files(
    folder: Path, files: list[Path], name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    for path in files:
        inner = as_unicode((Path(name or "") / path.relative_to(folder)).as_posix())
        try:
            yield from _read_file(path, inner, format, choices)
        except InputError as error:
            yield Unreadable(inner, str(error))


def _read_file(
    path: Path, name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    source = as_unicode(str(path))
    try:
        stream = path.open("rb")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}", source) from None
    with stream:
        yield from _read_text(
            Text(stream, source, name or as_unicode(path.name), bool(format)), format, choices
        )


def _read_text(text: Text, format: str | None, choices: Choices) -> Iterator[Concept | Unreadable]:
    try:
        format = format or detect(text)
        if choices.cuts is not None and not FORMATS[format].has_cuts:
            raise InputError(f"only a netlist has cuts, but this was read as {format}; leave out --cuts")
        concepts = FORMATS[format].read(text, choices)
        if choices.strict:
            concepts = map(strictly, concepts)
        if (first := next(concepts, None)) is None:
            raise InputError(f"read as {format}, it holds no concept")
        yield first
        yield from concepts
    except InputError as error:
        raise text.error(error.cause, error.line, error.column) from None
    except MemoryError:
        raise text.error("there is not enough memory to read it") from None


def strictly(item: Concept | Unreadable) -> Concept | Unreadable:
    """The item, or an error in its place if it has a warning."""
    found = [] if isinstance(item, Unreadable) else warnings_in(item.notes)
    return Unreadable(item.name, f"{item.name}: {strict_message(found)}") if found else item
