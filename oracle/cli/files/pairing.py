"""Which saved answer is about which concept. Only those that are out of step are held in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeAlias

from oracle.answer.answer import Answer
from oracle.concept.kinds import Concept, Unreadable
from oracle.errors import InputError


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of a file of answers: what it holds, or why it cannot be read."""

    line: int
    answer: Answer | InputError

    @property
    def name(self) -> str | None:
        return self.answer.name if isinstance(self.answer, Answer) else None


Pair: TypeAlias = tuple[Entry | None, Concept | Unreadable | None]


def paired(entries: Iterable[Entry], concepts: Iterable[Concept | Unreadable]) -> Iterator[Pair]:
    """Every entry and every concept once, with its partner or None.

    They are paired by name. A corrupt line has none, so it goes by its position; and so does every line
    if no name is found at all, since to rename a file is to rename its concepts.
    """
    lone_entries: dict[str, tuple[int, Entry]] = {}
    lone_concepts: dict[str, tuple[int, Concept | Unreadable]] = {}
    nameless: dict[int, Entry] = {}
    found_by_name = False
    for position, (entry, concept) in enumerate(zip_longest(entries, concepts)):
        if concept is not None and concept.name in lone_entries:
            found_by_name = True
            yield lone_entries.pop(concept.name)[1], concept
        elif concept is not None:
            lone_concepts[concept.name] = position, concept
        if entry is None:
            continue
        if entry.name is None:
            nameless[position] = entry
        elif entry.name in lone_concepts:
            found_by_name = True
            yield entry, lone_concepts.pop(entry.name)[1]
        elif entry.name in lone_entries:
            yield entry, None
        else:
            lone_entries[entry.name] = position, entry
    if found_by_name:
        yield from ((entry, None) for _, entry in lone_entries.values())
        lone_entries.clear()
    left, right = nameless | dict(lone_entries.values()), dict(lone_concepts.values())
    for position in sorted(left.keys() | right.keys()):
        yield left.get(position), right.get(position)
