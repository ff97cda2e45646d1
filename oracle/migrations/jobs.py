"""Tells from a job's journal how 1.0 or 1.1 read its inputs, so that the job is finished as it began."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from oracle.concepts.formats.catalogue import EXTENSIONS, extension
from oracle.concepts.formats.recorded import Recorded

RULES_KEY, RULES = "the rules of reading", 3
"""A journal's setting, and today's value of it. Release 1.1 wrote 2, and 1.0 had no such setting."""

_FORMATS_OF_1_0 = ("truth", "hex", "pla", "formula", "bnet", "cnf", "jsonl", "table", "arff")


@dataclass(frozen=True)
class BegunJob:
    """A job that began under other rules of reading than today's. `settings` are those of its journal."""

    settings: Mapping[str, Any]

    @property
    def version(self) -> int | None:
        """The value of `RULES_KEY` that the journal keeps."""
        return self.settings.get(RULES_KEY)

    @property
    def recorded(self) -> Recorded:
        """How to read a begun file whose answer records nothing, as a line of CSV does not."""
        return Recorded(lenient=True, literal=self.version is None)

    def lists(self, name: str) -> bool:
        """Whether the journal names this input file."""
        return f"file {name}" in self.settings

    def includes(self, name: str, path: str) -> bool:
        """Whether a file is part of the job. In a folder, 1.0 passed over the formats that it lacked."""
        if self.version is not None or self.lists(name):
            return True
        known = EXTENSIONS.get(extension(path), "table") in _FORMATS_OF_1_0
        return known and not path.endswith((".bz2", ".xz", ".zst"))


def begun_earlier(settings: Mapping[str, Any]) -> BegunJob | None:
    """Return the job that a journal's settings describe, if an earlier release began it."""
    return BegunJob(settings) if settings.get(RULES_KEY) in (None, 2) else None
