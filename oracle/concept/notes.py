"""Warnings that an input may have been misread, and how they are kept among a concept's notes.

A concept's `notes` are plain text, which its answer, the JSON and the protos carry unchanged. A warning is
stored there as a note with a fixed prefix. So are the regulators of a network's rule. Only this module knows
the prefixes.
"""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from oracle.errors import InputError, InputWarning

_PREFIX = "doubt: "  # saved answers have it, so it cannot change
_REGULATORS = "regulators: "


@dataclass(frozen=True, slots=True)
class ReadingWarning:
    """A guess by a reader that could make the answer one about the wrong concept.

    `advice` says how to settle it, and names the option for that if there is one.
    """

    problem: str
    advice: str | None = None

    def __str__(self) -> str:
        return self.problem + ("" if self.advice is None else f"; {self.advice}")

    @property
    def note(self) -> str:
        return f"{_PREFIX}{self}"


def warnings_in(notes: Iterable[str]) -> list[ReadingWarning]:
    """The warnings among a concept's or an answer's notes. The advice is what follows the last semicolon."""
    texts = (note.removeprefix(_PREFIX) for note in notes if note.startswith(_PREFIX))
    return [ReadingWarning(*text.rsplit("; ", 1)) for text in texts]


def plain_notes(notes: Iterable[str]) -> list[str]:
    """The notes that are not warnings."""
    return [note for note in notes if not note.startswith(_PREFIX)]


def regulators_note(signs: Mapping[str, str]) -> str:
    return _REGULATORS + (", ".join(f"{name} ({sign})" for name, sign in signs.items()) or "none")


def regulators_in(notes: Iterable[str]) -> str | None:
    """The note that names the regulators and their signs, if the concept is a network's rule."""
    for note in notes:
        if note.startswith(_REGULATORS):
            return note
    return None


def refuse_warnings(notes: Iterable[str], source: str | None) -> None:
    """For strict reading: raise an error that holds every warning among the notes, if there is one."""
    if found := warnings_in(notes):
        raise InputError(strict_message(found), source)


def strict_message(found: Iterable[ReadingWarning]) -> str:
    return f"strict reading refuses a guess: {'. Also, '.join(map(str, found))}"


def issue_warnings(notes: Iterable[str], name: str) -> None:
    """Pass them to Python's `warnings`, as if from the line that called the caller."""
    for warning in warnings_in(notes):
        warnings.warn(f"{name}: {warning}", InputWarning, stacklevel=3)
