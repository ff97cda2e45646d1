"""Pairing saved answers with their concepts. Both stream: only those still unpaired are held in memory."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from oracle.answers.answer import Answer
from oracle.answers.stack import AnswerStack
from oracle.concepts.kinds import Concept, Unreadable
from oracle.studies.separation.result import Separation


class Entry(NamedTuple):
    """A line of a file of answers: its `answer`, or else the `fault` that keeps it from being read.

    If the line was read into a `row` of a `stack`, its proof and its classifier are only there.
    """

    line: int
    answer: Answer | Separation | None
    fault: str | None = None
    unknown_fields: tuple[str, ...] = ()
    stack: AnswerStack | None = None
    row: int = 0

    @property
    def name(self) -> str | None:
        return None if self.answer is None else self.answer.name


Pair: TypeAlias = tuple[Entry | None, Concept | Unreadable | None]


def paired(entries: Iterable[Entry], concepts: Iterable[Concept | Unreadable]) -> Iterator[Pair]:
    """Every entry and every concept once, with its partner or None.

    They are paired by name. A corrupt line has none, so it is paired by its position. So is every line
    if no name matches at all, as happens when the input file has been renamed.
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
