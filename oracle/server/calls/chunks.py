"""A chunk of a batch, as it runs in a worker: cheap items are answered together, and the rest handed back."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import repeat

from oracle.answers.answer import Answer, Status
from oracle.answers.proto import envelope
from oracle.answers.proto.bulk_concepts import Alike, ConceptReader
from oracle.answers.proto.fields import at_most, parsed
from oracle.answers.question import Options
from oracle.answers.stack import AnswerStack
from oracle.answers.validate import FieldError
from oracle.api import answer_alike, answer_in_stacks
from oracle.base.errors import InputError
from oracle.batch.chunking import CHUNK_COST, cost_of
from oracle.concepts.formats.allowance import reading_within
from oracle.concepts.kinds import Concept
from oracle.search.stack.settle import fits_stack
from oracle.server.calls.call import Allowance
from oracle.server.calls.responses import ResponseFormat, Responses
from oracle.server.settings import BATCH_MESSAGE_ITEMS

CHUNK_ITEM_BYTES = 8192
"""A longer concept is solved alone."""

_CHEAP = CHUNK_COST / 4
_CHUNK_SECONDS = 0.6
"""The time limit of each item in a chunk. The chunk as a whole also stops once it has taken this long."""


@dataclass(frozen=True, slots=True)
class ChunkResult:
    """What became of a chunk.

    Attributes:
        responses: serialised, ready to send. `statuses` counts the answers in them.
        alone: the positions of costly items, each of which is to be solved as a job of its own.
        unreached: the positions of the items that there was no time to look at.
        seconds: the processor time that the chunk took.
    """

    responses: list[bytes]
    statuses: Counter[str]
    alone: list[int]
    unreached: list[int]
    seconds: float


def open_message(data: bytes) -> tuple[list[int], list[bytes], bytes, bool, int]:
    """The fields of a serialised `SolveBatchRequest`."""
    message = parsed(envelope.SolveBatchRequest, data)
    count = len(message.concepts)
    at_most(BATCH_MESSAGE_ITEMS, count, "concepts in a message", "concepts")
    if len(message.ids) not in (0, count):
        raise FieldError(f"expected none, or one for each of the {count:,} concepts", "ids")
    return message.ids[:], message.concepts[:], message.options, message.stacks, message.max_response_bytes


def answer_chunk(
    ids: list[int], items: list[bytes], options: Options, form: ResponseFormat, allowance: Allowance
) -> ChunkResult:
    """Answer the cheap items of a chunk, and say which are left."""
    clock, responses = _Clock(), Responses(ids, form)
    granted = allowance.applied(options)
    with reading_within(granted.time_limit, granted.memory_limit):
        groups, cheap, alone = _triage(items, options, responses, clock)
    options = allowance.applied(replace(options, time_limit=min(options.time_limit, _CHUNK_SECONDS)))
    last = time.monotonic()
    for positions, found, names in _answers(groups, cheap, options):
        before, last = last, time.monotonic()
        if isinstance(found, AnswerStack):
            responses.add_stack(positions, found, names)
        elif found.status is Status.UNDECIDED or last - before >= _CHUNK_SECONDS:
            alone += positions  # it may do better with all its time
        else:
            responses.add(positions[0], found)
        if clock.spent():
            break
    done = responses.positions + alone
    unreached = sorted(set(range(len(items))).difference(done)) if len(done) < len(items) else []
    return ChunkResult(responses.serialised(), responses.statuses, alone, unreached, clock.used())


def _answers(
    groups: list[Alike], cheap: dict[int, Concept], options: Options
) -> Iterator[tuple[list[int], AnswerStack | Answer, Iterable[str]]]:
    """Yield each stack or answer, with the positions and the names of its items."""
    for group in groups:
        for rows, found in answer_alike(group.first, group.labels(), options):
            yield [group.positions[row] for row in rows], found, repeat(group.first.name)
    where, concepts = list(cheap), list(cheap.values())
    for places, found in answer_in_stacks(concepts, options):
        yield [where[place] for place in places], found, [concepts[place].name for place in places]


class _Clock:
    """Counts processor time, so that a busy machine does not make cheap items look costly."""

    def __init__(self) -> None:
        self._earliest_end = time.monotonic() + _CHUNK_SECONDS
        self._start = time.process_time()

    def used(self) -> float:
        return time.process_time() - self._start

    def spent(self) -> bool:
        return time.monotonic() > self._earliest_end and self.used() >= _CHUNK_SECONDS


def _triage(
    items: list[bytes], options: Options, responses: Responses, clock: _Clock
) -> tuple[list[Alike], dict[int, Concept], list[int]]:
    """Reads the items, as far as time allows, and answers the malformed ones with errors.

    Returns:
        The groups of tables that fill a stack; the other cheap concepts, by position; and the positions of
        the costly ones.
    """
    reader, concepts = ConceptReader(), {}
    for position, data in enumerate(items):
        try:
            if (concept := reader.read(position, data)) is None:
                continue
            concepts[position] = concept
        except InputError as fault:
            responses.add(position, Answer.error("", str(fault)))
        if clock.spent():
            break
    groups = []
    for group in reader.groups.values():
        if fits_stack(group.first, options):
            groups.append(group)
        else:
            concepts |= group.tables()
    item_cost = cost_of(options)
    costly = [position for position, concept in concepts.items() if item_cost(concept) > _CHEAP]
    return groups, {position: concepts[position] for position in sorted(concepts.keys() - costly)}, costly
