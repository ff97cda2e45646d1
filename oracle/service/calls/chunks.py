"""A chunk of a batch, as it runs in a worker: the cheap items are answered together, the rest handed back."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import repeat

from oracle.answer.answer import Answer, Status
from oracle.answer.question import Options
from oracle.answer.stack import AnswerStack
from oracle.api import answer_alike, answer_in_stacks, height_of_stack
from oracle.batch.task import CHUNK_COST, item_cost, surcharge
from oracle.concept.kinds import Concept
from oracle.errors import InputError
from oracle.service.calls.allowance import Allowance
from oracle.service.calls.responses import Form, Responses
from oracle.service.settings import BATCH_MESSAGE_ITEMS
from oracle.wire.proto import envelope
from oracle.wire.proto.bulk_concepts import Alike, ConceptReader
from oracle.wire.proto.fields import at_most, parsed
from oracle.wire.validate import FieldError

CHUNK_ITEM_BYTES = 8192
"""A longer concept is solved alone."""

_CHEAP = CHUNK_COST / 4
_SLICE = 0.6
"""The most seconds for an item in a chunk, and those after which a chunk is cut short."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """Serialised responses, and the positions of the items that they lack: those to solve `alone`, and
    those `unreached` in time. `statuses` counts their answers."""

    responses: list[bytes]
    statuses: Counter[str]
    alone: list[int]
    unreached: list[int]
    seconds: float


def open_message(data: bytes) -> tuple[list[int], list[bytes], bytes, bool]:
    """The fields of a serialised `SolveBatchRequest`."""
    message = parsed(envelope.SolveBatchRequest, data)
    count = len(message.concepts)
    at_most(BATCH_MESSAGE_ITEMS, count, "concepts in a message", "concepts")
    if len(message.ids) not in (0, count):
        raise FieldError(f"expected none, or one for each of the {count:,} concepts", "ids")
    return message.ids[:], message.concepts[:], message.options, message.stacks


def answer_chunk(
    ids: list[int], items: list[bytes], options: Options, form: Form, allowance: Allowance
) -> Outcome:
    clock, responses = _Clock(), Responses(ids, form)
    groups, cheap, alone = _sort_out(items, options, responses, clock)
    options = allowance.applied(replace(options, time_limit=min(options.time_limit, _SLICE)))
    last = time.monotonic()
    for positions, found, names in _answers(groups, cheap, options):
        before, last = last, time.monotonic()
        if isinstance(found, AnswerStack):
            responses.add_stack(positions, found, names)
        elif found.status is Status.UNDECIDED or last - before >= _SLICE:  # it may do better with all its time
            alone += positions
        else:
            responses.add(positions[0], found)
        if clock.spent():
            break
    done = responses.positions + alone
    unreached = sorted(set(range(len(items))).difference(done)) if len(done) < len(items) else []
    return Outcome(responses.serialised(), responses.statuses, alone, unreached, clock.used())


def _answers(
    groups: list[Alike], cheap: dict[int, Concept], options: Options
) -> Iterator[tuple[list[int], AnswerStack | Answer, Iterable[str]]]:
    """With the positions and the names of their items."""
    for group in groups:
        for rows, found in answer_alike(group.first, group.labels(), options):
            yield [group.positions[row] for row in rows], found, repeat(group.first.name)
    where, concepts = list(cheap), list(cheap.values())
    for places, found in answer_in_stacks(concepts, options):
        yield [where[place] for place in places], found, [concepts[place].name for place in places]


class _Clock:
    """Counts processor time, so that a busy machine does not make cheap items look dear."""

    def __init__(self) -> None:
        self._earliest_end = time.monotonic() + _SLICE
        self._start = time.process_time()

    def used(self) -> float:
        return time.process_time() - self._start

    def spent(self) -> bool:
        return time.monotonic() > self._earliest_end and self.used() >= _SLICE


def _sort_out(
    items: list[bytes], options: Options, responses: Responses, clock: _Clock
) -> tuple[list[Alike], dict[int, Concept], list[int]]:
    """Answers the bad items. Gives groups that fill a stack, other cheap concepts by position, and the dear
    ones' positions; as far as time allows."""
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
        if height_of_stack(group.first, len(group.positions), options):
            groups.append(group)
        else:
            concepts |= group.tables()
    factor, extra = surcharge(options)
    dear = [position for position, concept in concepts.items() if item_cost(concept) * factor + extra > _CHEAP]
    return groups, {position: concepts[position] for position in sorted(concepts.keys() - dear)}, dear
