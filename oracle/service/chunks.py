"""A chunk of a batch, as it runs in a worker: the cheap items are answered together, the rest handed back."""

import time
from collections import Counter
from dataclasses import dataclass, replace

from oracle.answer.answer import Answer, Status
from oracle.answer.question import Options
from oracle.api import answer_all
from oracle.batch.task import CHUNK_COST, item_cost, surcharge
from oracle.concept.kinds import Concept
from oracle.errors import InputError
from oracle.service.allowance import Allowance
from oracle.service.settings import BATCH_MESSAGE_ITEMS
from oracle.wire import envelope_proto as envelope
from oracle.wire.bulk_answers import AnswerWriter
from oracle.wire.bulk_concepts import ConceptReader
from oracle.wire.fields_proto import FieldError, at_most, parsed

CHUNK_ITEM_BYTES = 8192
"""A longer concept is solved alone."""

_CHEAP = CHUNK_COST / 4
_SLICE = 0.6
"""The most seconds for an item in a chunk, and those after which a chunk is cut short."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """A serialised response, and the positions of the items that it lacks: those to solve `alone`, and
    those `unreached` in time. `statuses` counts its answers."""

    response: bytes
    statuses: Counter[str]
    alone: list[int]
    unreached: list[int]
    seconds: float


def open_message(data: bytes) -> tuple[list[int], list[bytes], bytes]:
    """The ids, concepts and options of a serialised `SolveBatchRequest`."""
    message = parsed(envelope.SolveBatchRequest, data)
    count = len(message.concepts)
    at_most(BATCH_MESSAGE_ITEMS, count, "concepts in a message", "concepts")
    if len(message.ids) not in (0, count):
        raise FieldError(f"expected none, or one for each of the {count:,} concepts", "ids")
    return message.ids[:], message.concepts[:], message.options


def answer_chunk(
    ids: list[int], items: list[bytes], options: Options, packed: bool, allowance: Allowance
) -> Outcome:
    clock = _Clock()
    factor, extra = surcharge(options)
    cheap, answers, alone = _sort_out(items, (_CHEAP - extra) / factor, clock)
    options = allowance.applied(replace(options, time_limit=min(options.time_limit, _SLICE)))
    last, undecided = time.monotonic(), Status.UNDECIDED
    for position, answer in zip(cheap, answer_all(cheap.values(), options), strict=True):
        before, last = last, time.monotonic()
        if answer.status is undecided or last - before >= _SLICE:  # it may do better with all its time
            alone.append(position)
        else:
            answers[position] = answer
        if last > clock.earliest_end and clock.spent():
            break
    done = len(answers) + len(alone)
    unreached = sorted(set(range(len(items))).difference(answers, alone)) if done < len(items) else []
    response = envelope.SolveBatchResponse(
        ids=[ids[position] for position in answers],
        answers=list(map(AnswerWriter(packed).write, answers.values())),
    )
    statuses: Counter[str] = Counter([answer.status for answer in answers.values()])
    return Outcome(response.SerializeToString(), statuses, alone, unreached, clock.used())


class _Clock:
    """Counts processor time, so that a busy machine does not make cheap items look dear."""

    def __init__(self) -> None:
        self.earliest_end = time.monotonic() + _SLICE
        self._start = time.process_time()

    def used(self) -> float:
        return time.process_time() - self._start

    def spent(self) -> bool:
        return self.used() >= _SLICE


def _sort_out(
    items: list[bytes], most: float, clock: _Clock
) -> tuple[dict[int, Concept], dict[int, Answer], list[int]]:
    """By position: the cheap concepts, the answers to bad ones, and the dear ones; as far as time allows."""
    cheap, bad, dear = {}, {}, []
    read = ConceptReader().read
    for position, data in enumerate(items):
        try:
            concept = read(data)
        except InputError as fault:
            bad[position] = Answer.error("", str(fault))
        else:
            if item_cost(concept) <= most:
                cheap[position] = concept
            else:
                dear.append(position)
        if time.monotonic() > clock.earliest_end and clock.spent():
            break
    return cheap, bad, dear
