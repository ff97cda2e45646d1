"""The one way from a file, folder or stream to concepts."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Unpack

from oracle.concept.kinds import Concept, Unreadable
from oracle.concept.notes import strict_message, warnings_in
from oracle.errors import InputError
from oracle.formats.catalogue import FORMATS
from oracle.formats.columns.choices import Choices, TableKeywords
from oracle.formats.detect import detect
from oracle.formats.folder import files_in, telling_of
from oracle.formats.recorded import Noted, Recorded, recorded_in, with_stray_bytes_mapped
from oracle.formats.text import opened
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
    choices = Choices(
        header=header, sheet=sheet, cuts=cuts, decimal=decimal, release_1=recorded.release_1, **keywords
    )
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise InputError(f"expected a path or a binary stream, not {type(source).__name__}")
    how = replace(recorded, format=format or recorded.format)
    if isinstance(source, str | os.PathLike) and source != "-" and os.path.isdir(source):  # noqa: PTH112
        return _read_folder(Path(source), name, how, choices)
    return _read_one(source, name, how, choices)


def _read_folder(
    folder: Path, name: str | None, how: Recorded, choices: Choices
) -> Iterator[Concept | Unreadable]:
    def items() -> Iterator[Concept | Unreadable]:
        for path in files:
            inner = as_unicode((Path(name or "") / path.relative_to(folder)).as_posix())
            try:
                yield from _read_one(path, inner, how, choices)
            except InputError as error:
                yield Unreadable(inner, str(error))

    files, skipped = files_in(folder, any_extension=how.format is not None)
    yield from telling_of(skipped, items(), choices.strict)


def _read_one(
    source: object, name: str | None, how: Recorded, choices: Choices
) -> Iterator[Concept | Unreadable]:
    with opened(source, name) as text:
        text.format_given = how.format is not None
        if how.stray_bytes:
            text.pieces = with_stray_bytes_mapped(text.pieces)
        format = how.format or detect(text)
        if choices.cuts is not None and not FORMATS[format].has_cuts:
            raise InputError(f"only a netlist has cuts, but this was read as {format}; leave out --cuts")
        concepts = FORMATS[format].read(text, choices)
        if choices.strict:
            concepts = map(strictly, concepts)
        if (first := next(concepts, None)) is None:
            raise InputError(f"read as {format}, it holds no concept")
        yield first
        yield from concepts


def strictly(item: Concept | Unreadable) -> Concept | Unreadable:
    """The item, or an error in its place if it has a warning."""
    found = [] if isinstance(item, Unreadable) else warnings_in(item.notes)
    return Unreadable(item.name, f"{item.name}: {strict_message(found)}") if found else item
