"""How an answer says that its file was read, so that the file can be read that way again.

Release 1 took unrecognised text for a table or for formulas, and it read a few tables otherwise than they are
read now (see `Choices.release_1`). Its answers must still verify, and their notes tell what it did.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

FORMAT_NOTE = "format: {}"
"""Opens the notes of a delimited or ARFF file, unless it was read by the rules of release 1."""
_TABLES_OF_RELEASE_1 = {"cells: separated by ": "table", "header: the ARFF declarations": "arff"}
_STRAY_BYTES_NOTE = "encoding: not UTF-8, so read as Windows-1252"


class Noted(Protocol):
    @property
    def notes(self) -> Sequence[str]: ...


@dataclass(frozen=True, slots=True)
class Recorded:
    """A `format` of None is to be detected. For `stray_bytes`, see `with_stray_bytes_mapped`."""

    format: str | None = None
    release_1: bool = False
    stray_bytes: bool = False


def recorded_in(notes: Sequence[str]) -> Recorded:
    if not any(note.startswith(FORMAT_NOTE.format("")) for note in notes):
        for opening, format in _TABLES_OF_RELEASE_1.items():
            if any(note.startswith(opening) for note in notes):
                return Recorded(format, release_1=True, stray_bytes=_STRAY_BYTES_NOTE in notes)
    return Recorded("formula" if notes and re.match("line [0-9]+: ", notes[0]) else None)


def with_stray_bytes_mapped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Release 1 read each byte that was not UTF-8 as Windows-1252, and its answers spell their levels so."""
    letters = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
    return (text.translate(letters).encode() for text in codecs.iterdecode(pieces, "utf-8", "surrogateescape"))
