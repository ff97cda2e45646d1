"""Reading the inputs as they were read for saved answers: to verify those, or to add to them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import orjson

from oracle.answer.answer import Status
from oracle.batch.job import journal_path
from oracle.batch.lines import Layout
from oracle.cli.arguments.inputs import Inputs, Source, read_source
from oracle.cli.arguments.names import without_position
from oracle.cli.files.fingerprint import RULES_KEY
from oracle.cli.files.pairing import Entry
from oracle.cli.output import say
from oracle.concept.kinds import Concept, Unreadable
from oracle.formats.catalogue import EXTENSIONS, extension
from oracle.formats.read import ReadKeywords
from oracle.formats.recorded import Recorded, recorded_in

_FARTHEST = 10_000  # answers that are searched for a file's first
_FORMATS_OF_RELEASE_1 = ("truth", "hex", "pla", "formula", "bnet", "cnf", "jsonl", "table", "arff")


def _is_from(name: str, source: Source) -> bool:
    return name == source.name or name.startswith(f"{source.name}:")


class SavedReadings:
    """The entries of a file of answers, and a reader that follows what they record of each source."""

    def __init__(self, entries: Iterator[Entry]) -> None:
        self._entries = entries
        self._ahead: deque[Entry] = deque()
        self._recorded: dict[str, Recorded] = {}  # by the name of the source, or of the concept if that is it
        self._latest = Recorded()

    def __iter__(self) -> Iterator[Entry]:
        while self._ahead or self._fetch():
            entry = self._ahead.popleft()
            self._latest = (
                recorded_in(entry.answer.notes) if entry.answer and entry.answer.space.tabular else Recorded()
            )
            yield entry

    def _fetch(self) -> bool:
        if (entry := next(self._entries, None)) is None:
            return False
        self._ahead.append(entry)
        if (answer := entry.answer) and answer.notes and answer.status is not Status.ERROR:
            source = answer.name if answer.space.tabular else answer.name.rpartition(":")[0]
            if source not in self._recorded:
                self._recorded[source] = recorded_in(answer.notes)
        return True

    def read(self, source: Source, keywords: ReadKeywords) -> Iterator[Concept | Unreadable]:
        """A table that has been renamed goes by the answer in its position, with which it will be paired."""
        while source.name not in self._recorded and len(self._ahead) < _FARTHEST and self._fetch():
            pass
        recorded = self._recorded.get(source.name, self._latest)
        if recorded.release_1:
            say(f"oracle: {source.name} is read by the rules of release 1, which saved its answer")
        return read_source(source, keywords | {"as_in": recorded})


def continuing_release_1(inputs: Inputs, output: Path, layout: Layout) -> Inputs | None:
    """The inputs of a job that release 1 began; None if it is no such job.

    A folder's files of formats that were added since are not part of it. The files that it has begun are read
    by its rules, and give the concepts for which it has lines, even where more or fewer can be read now.
    """
    try:
        with journal_path(output).open("rb") as file:
            settings = orjson.loads(file.readline())["settings"]
        if RULES_KEY in settings or not output.stat().st_size:
            return None
    except (OSError, ValueError, LookupError, TypeError):
        return None  # the job itself says what is wrong
    sources = [each for each in inputs.sources if f"file {each.name}" in settings or not _is_new(each)]
    return replace(inputs, sources=sources, reader=_JobOfRelease1(output, layout).read)


def _is_new(source: Source) -> bool:
    format = EXTENSIONS.get(extension(source.path), "table")
    return format not in _FORMATS_OF_RELEASE_1 or source.path.endswith((".bz2", ".xz", ".zst"))


class _JobOfRelease1:
    def __init__(self, output: Path, layout: Layout) -> None:
        spelt = (saved.name for saved in layout.saved(output))  # lazily, as a torn line is dropped first
        self._names = (without_position(name if layout.spell(name) == name else name[1:]) for name in spelt)
        self._next: deque[str] = deque()

    def _upcoming(self) -> str | None:
        if not self._next and (name := next(self._names, None)) is not None:
            self._next.append(name)
        return self._next[0] if self._next else None

    def _saved_from(self, source: Source) -> Iterator[str]:
        while (name := self._upcoming()) is not None and _is_from(name, source):
            self._next.clear()
            self._upcoming()  # so that the end is met before the job adds a line
            yield name

    def read(self, source: Source, keywords: ReadKeywords) -> Iterator[Concept | Unreadable]:
        begun = source.is_piped or _is_from(self._upcoming() or "", source)
        items = read_source(source, keywords | {"as_in": Recorded(release_1=begun)})
        names = self._saved_from(source)
        for name in names:
            if (item := next(items, None)) is not None and item.name == name:
                yield item
                continue
            rest = {each.name: each for each in chain([item] if item else [], items)}
            for saved in chain([name], names):
                yield rest.pop(saved, Unreadable(saved, f"{saved}: the file is read otherwise now"))
            items = iter(() if name == source.name else rest.values())
        if self._upcoming() is None or not begun:
            yield from items
