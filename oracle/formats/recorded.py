"""How an answer says that its file was read, so that the file can be read that way again.

Release 1 took unrecognised text for a table or for formulas, and it read a few tables otherwise than they are
read now (see `Choices.release_1`). Its answers must still verify, and their notes tell what it did.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

FORMAT_NOTE = "format: {}"
"""Opens the notes of a delimited or ARFF file, unless it was read by the rules of release 1."""


class Noted(Protocol):
    @property
    def notes(self) -> Sequence[str]: ...


@dataclass(frozen=True, slots=True)
class Recorded:
    """A `format` of None is to be detected."""

    format: str | None = None
    release_1: bool = False


def recorded_in(notes: Sequence[str]) -> Recorded:
    unmarked = not any(note.startswith(FORMAT_NOTE.format("")) for note in notes)
    if unmarked and any(note.startswith("cells: separated by ") for note in notes):
        return Recorded("table", release_1=True)
    if unmarked and any(note.startswith("header: the ARFF declarations") for note in notes):
        return Recorded("arff", release_1=True)
    return Recorded("formula" if notes and re.match("line [0-9]+: ", notes[0]) else None)
