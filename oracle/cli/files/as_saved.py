"""Reads the inputs as they were read for saved answers, in order to verify those or to add to them."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

import orjson

from oracle.answers.answer import Status
from oracle.base.errors import InputError
from oracle.batch.job import journal_path
from oracle.cli.arguments.inputs import Inputs, Source, read_source
from oracle.cli.arguments.names import without_position
from oracle.cli.files.findings import Entry
from oracle.cli.files.saved_answers import read_answers
from oracle.cli.output import say
from oracle.concepts.formats.cells.column import FEW_LEVELS
from oracle.concepts.formats.read import ReadKeywords
from oracle.concepts.formats.recorded import Recorded, recorded_in
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.reading import guesses_in, left_out_by
from oracle.concepts.table import Table
from oracle.migrations.jobs import RULES, begun_earlier
from oracle.report.lines import JSON_LINES, Layout

_BOOLEAN = Recorded(guess_if_refused=True)
_LONGEST_NAME = 4096
_FARTHEST = 10_000  # answers that are searched for a file's first


def _is_from(name: str, source: Source) -> bool:
    return name == source.name or name.startswith(f"{source.name}:")


def _sources_of(name: str) -> list[str]:
    """The source of the concept adder.pla:carry is adder.pla. A name may have colons of its own."""
    return [name[:at] for at, character in enumerate(name[:_LONGEST_NAME]) if character == ":"]


def _by_position(entry: Entry) -> Recorded:
    return recorded_in(entry.answer) if entry.answer and entry.answer.space.tabular else _BOOLEAN


def _parts_of(source: Source, is_saved: Callable[[str], bool]) -> list[Source]:
    """The source; or each part of a folder of Parquet parts, if they were answered one by one."""
    folder = Path(source.path)
    files = sorted(folder.rglob("*.parquet")) if os.path.isdir(folder) else []  # noqa: PTH112 (is_dir may raise)
    for prefix in ("", f"{source.name}/"):
        parts = [Source(str(file), prefix + file.relative_to(folder).as_posix()) for file in files]
        if parts and is_saved(parts[0].name):
            return parts
    return [source]


class SavedReadings:
    """The entries of a file of answers, and a reader that follows what they record of each source."""

    def __init__(self, entries: Iterator[Entry]) -> None:
        self._entries = entries
        self._ahead: deque[Entry] = deque()
        self._recorded: dict[str, Recorded] = {}  # by the name of the source, or of the concept if that is it
        self._latest = _BOOLEAN

    def __iter__(self) -> Iterator[Entry]:
        while self._ahead or self._fetch():
            entry = self._ahead.popleft()
            self._latest = _by_position(entry)
            yield entry

    def _fetch(self) -> bool:
        if (entry := next(self._entries, None)) is None:
            return False
        self._ahead.append(entry)
        if (answer := entry.answer) and answer.status is not Status.ERROR:
            for name in (
                (answer.name, *_sources_of(answer.name))
                if answer.space.tabular
                else _sources_of(answer.name) or [answer.name]
            ):
                if name not in self._recorded:
                    self._recorded[name] = recorded_in(answer)
        return True

    def _recorded_for(self, name: str) -> Recorded:
        """A table that has been renamed goes by the answer in its position, with which it will be paired."""
        while name not in self._recorded and len(self._ahead) < _FARTHEST and self._fetch():
            pass
        return self._recorded.get(name, self._latest)

    def read(self, source: Source, keywords: ReadKeywords) -> Iterator[Concept | Unreadable]:
        """Read a source, and tell the user what the answers leave out of it."""
        parts = _parts_of(source, lambda name: self._recorded_for(name) is self._recorded.get(name))
        for item in chain.from_iterable(read_source(part, keywords, self._recorded_for) for part in parts):
            if isinstance(item, Table) and (reading := item.reading or self._recorded_for(item.name).reading):
                say(f"oracle: {item.name} is read as its answer records: {left_out_by(reading)}")
            yield item


def telling_guesses(items: Iterator[Concept | Unreadable]) -> Iterator[Concept | Unreadable]:
    """Pass the items on, and tell the user of each guess that was needed to read them."""
    told = None
    for item in items:
        if not isinstance(item, Unreadable) and item.notes is not told:
            for guess in guesses_in(told := item.notes):
                say(f"oracle: {item.name}: its answer rests on a guess: {guess}")
        yield item


def continued(inputs: Inputs, output: Path, layout: Layout) -> tuple[Inputs, int | None]:
    """Return the inputs of a job that is resumed, and the version of the rules of reading that it began under.

    If those are not today's, the files that it has begun are read as its answers record. They give the concepts
    for which it has lines, even where more or fewer can be read now.
    """
    try:
        with journal_path(output).open("rb") as file:
            begun = begun_earlier(orjson.loads(file.readline())["settings"])
        if begun is None or not output.stat().st_size:
            return inputs, RULES
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return inputs, RULES  # the job itself says what is wrong
    included = (each for each in inputs.sources if begun.includes(each.name, each.path))
    sources = [part for each in included for part in _parts_of(each, begun.lists)]
    job = _EarlierJob(output, layout, begun.recorded)
    return replace(inputs, sources=sources, reader=job.read, lenient_formulas=True), begun.version


class _EarlierJob:
    """Reads a job's sources to match the lines that it has written.

    `rules` are for a begun file whose answer records nothing, as a line of CSV does not.
    """

    def __init__(self, output: Path, layout: Layout, rules: Recorded) -> None:
        self._rules, self._tables = rules, dict[str, Recorded]()
        with suppress(InputError):  # the job itself says what is wrong
            for entry in read_answers(str(output)) if layout is JSON_LINES else ():
                if entry.answer and entry.answer.space.tabular:
                    self._tables[entry.answer.name] = recorded_in(entry.answer)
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
        rules = self._rules if begun else Recorded()
        keywords = keywords | {"categorical_up_to": FEW_LEVELS} if begun else keywords
        items = read_source(source, keywords, lambda name: self._tables.get(name, rules))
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
