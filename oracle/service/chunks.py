"""A chunk of a batch, as it runs in a worker: the cheap items are answered together, the rest handed back."""

import time
from collections import Counter
from dataclasses import dataclass, replace

from oracle.answer.answer import Answer, Status
from oracle.answer.question import Options
from oracle.api import answer_all
from oracle.batch.task import CHUNK_COST, cost_factor, item_cost
from oracle.concept.kinds import Concept
from oracle.errors import InputError
from oracle.service.allowance import Allowance
from oracle.service.settings import BATCH_MESSAGE_ITEMS
from oracle.wire import envelope_proto as envelope
from oracle.wire.bulk_proto import AnswerWriter, ConceptReader
from oracle.wire.fields_proto import FieldError, at_most, parsed, within

CHUNK_ITEM_BYTES = 8192
"""A longer concept is solved alone."""

_CHEAP = CHUNK_COST / 4
_SLICE = 0.6
"""Seconds after which a chunk is cut short. Until then no item can have been stopped by this as its limit."""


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
    start = time.monotonic()
    cheap, answers, alone = _sort_out(items, _CHEAP / cost_factor(options), start + _SLICE)
    options = allowance.applied(replace(options, time_limit=min(options.time_limit, _SLICE)))
    unreached = []
    for count, (position, answer) in enumerate(zip(cheap, answer_all(cheap.values(), options), strict=True)):
        if time.monotonic() - start >= _SLICE:
            alone.append(position)  # the likeliest cause
            unreached = list(cheap)[count + 1 :]
            break
        if answer.status is Status.UNDECIDED:
            alone.append(position)
        else:
            answers[position] = answer
    response = envelope.SolveBatchResponse(
        ids=[ids[position] for position in answers], answers=map(AnswerWriter(packed).write, answers.values())
    )
    statuses: Counter[str] = Counter([answer.status for answer in answers.values()])
    return Outcome(response.SerializeToString(), statuses, alone, unreached, time.monotonic() - start)


def _sort_out(
    items: list[bytes], most: float, deadline: float
) -> tuple[dict[int, Concept], dict[int, Answer], list[int]]:
    """By position: the cheap concepts, the answers to bad ones, and the rest."""
    cheap, bad, dear = {}, {}, []
    read = ConceptReader().read
    for position, data in enumerate(items):
        try:
            concept = within("concept", read, data) if time.monotonic() < deadline else None
        except InputError as fault:
            bad[position] = Answer.error("", str(fault))
            continue
        if concept is not None and item_cost(concept) <= most:
            cheap[position] = concept
        else:
            dear.append(position)
    return cheap, bad, dear
