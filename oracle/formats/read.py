"""The one way from a file, folder or stream to concepts."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Unpack

from oracle.concept.kinds import Concept, Unreadable
from oracle.errors import InputError
from oracle.formats.catalogue import FORMATS
from oracle.formats.columns.choices import Choices, TableKeywords
from oracle.formats.detect import detect
from oracle.formats.folder import files_in
from oracle.formats.text import Text
from oracle.formats.wording import as_unicode, quote


class ReadKeywords(TableKeywords, total=False):
    format: str | None
    header: bool | None
    name: str | None
    sheet: str | int | None
    cuts: int | None


def read(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    format: str | None = None,
    header: bool | None = None,
    name: str | None = None,
    sheet: str | int | None = None,
    cuts: int | None = None,
    **keywords: Unpack[TableKeywords],
) -> Iterator[Concept | Unreadable]:
    """The concepts in a file, a folder, a binary stream or standard input ("-"), lazily and in order.

    A bad concept among many, or a bad file in a folder, comes as `Unreadable`. A fault in the source as a
    whole raises `InputError`. `name` stands in for the source's own name in those of its concepts.
    `header` and the other keywords apply to tables; see `from_rows` for `missing` and `counts`.
    `sheet` chooses one sheet of a workbook, by its name or its number from 1. With `cuts`, a netlist gives
    every node's cuts of up to so many inputs, in place of its outputs.
    """
    if format is not None and format not in FORMATS:
        raise InputError(f"there is no format {quote(str(format))}; there are {', '.join(FORMATS)}")
    choices = Choices(header=header, sheet=sheet, cuts=cuts, **keywords)
    if isinstance(source, str) and source == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed")
        return _read_text(Text(sys.stdin.buffer, name or "stdin", name or "stdin"), format, choices)
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        return (_read_folder if os.path.isdir(path) else _read_file)(path, name, format, choices)  # noqa: PTH112
    if not hasattr(source, "read"):
        raise InputError(f"expected a path or a binary stream, not {type(source).__name__}")
    own = getattr(source, "name", None)
    name = name or (Path(own).name if isinstance(own, str) else "stream")
    return _read_text(Text(source, name, name), format, choices)


def _read_folder(
    folder: Path, name: str | None, format: str | None, choices: Choices
) -> Iterator[Concept | Unreadable]:
    for path in files_in(folder, any_extension=format is not None):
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
        yield from _read_text(Text(stream, source, name or as_unicode(path.name)), format, choices)


def _read_text(text: Text, format: str | None, choices: Choices) -> Iterator[Concept | Unreadable]:
    try:
        format = format or detect(text)
        if choices.cuts is not None and not FORMATS[format].has_cuts:
            raise InputError(f"only a netlist has cuts, but this was read as {format}; leave out --cuts")
        concepts = FORMATS[format].read(text, choices)
        if (first := next(concepts, None)) is None:
            raise InputError(f"read as {format}, it holds no concept")
        yield first
        yield from concepts
    except InputError as error:
        raise text.error(error.cause, error.line, error.column) from None
    except MemoryError:
        raise text.error("there is not enough memory to read it") from None
