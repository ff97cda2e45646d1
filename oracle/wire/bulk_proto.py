"""Concepts and answers to and from bytes, for batches in which converting could cost more than solving.

Small truth tables in a run differ only in their labels, and their answers without proofs take few
values. So what was last converted is remembered, and the general conversion does the rest.
"""

from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from oracle.answer.answer import Answer
from oracle.concept.kinds import Concept
from oracle.concept.truth_table import TruthTable
from oracle.v1 import answer_pb2, concept_pb2
from oracle.wire.answer_proto import answer_from_proto, answer_to_proto
from oracle.wire.concept_proto import LABEL_BYTES, concept_from_proto, concept_to_proto
from oracle.wire.fields_proto import parsed, within

_SHORT_ANSWER = 400
_after_name: Callable[[Answer], tuple[Any, ...]] = attrgetter(*[field.name for field in fields(Answer)][1:])


class ConceptWriter:
    """A truth table's message ends with its labels, so a run of tables shares all the bytes before them."""

    def __init__(self) -> None:
        self._shared: object = None
        self._head = b""

    def write(self, concept: Concept) -> bytes:
        if not isinstance(concept, TruthTable):
            return concept_to_proto(concept).SerializeToString()
        labels, shared = concept.labels.tobytes(), (concept.variables, concept.conflicts, concept.notes)
        if shared == self._shared:
            return self._head + labels
        data = concept_to_proto(concept).SerializeToString()
        self._shared, self._head = shared, data[: -len(labels)]
        return data


class ConceptReader:
    """The inverse of `ConceptWriter`, for bytes from anyone."""

    def __init__(self) -> None:
        self._like: TruthTable | None = None
        self._head = b""

    def read(self, data: bytes) -> Concept:
        if (like := self._like) is not None and data.startswith(self._head):
            labels = data[len(self._head) :]
            if len(labels) == len(like.labels) and not labels.translate(None, LABEL_BYTES):
                return TruthTable(np.frombuffer(labels, np.int8), like.variables, like.name, (), like.notes)
        message = within("concept", parsed, concept_pb2.Concept, data)
        concept = within("concept", concept_from_proto, message)
        if isinstance(concept, TruthTable) and not concept.conflicts and _ends_with_labels(message, data):
            self._like, self._head = concept, data[: -len(concept.labels)]
        return concept


def _ends_with_labels(message: concept_pb2.Concept, data: bytes) -> bool:
    """Another writer may order the fields otherwise, or add some."""
    message.DiscardUnknownFields()
    return message.HasField("truth_table") and message.SerializeToString() == data


class AnswerWriter:
    """Writes an answer that is equal to an earlier one from memory."""

    def __init__(self, packed: bool) -> None:
        self._packed = packed
        self._known: dict[object, tuple[Answer, bytes]] = {}

    def write(self, answer: Answer) -> bytes:
        if answer.polynomial is not None or answer.witness is not None or answer.obstructions:
            return answer_to_proto(answer, self._packed).SerializeToString()
        known = self._known.get(answer.bounds)
        if known is None or known[0] != answer:
            known = self._known[answer.bounds] = (
                answer,
                answer_to_proto(answer, self._packed).SerializeToString(),
            )
        return known[1]


def read_answer(data: bytes, name: str) -> Answer:
    """The answer, under the name that the caller kept."""
    shared = _without_arrays(data) if len(data) < _SHORT_ANSWER else None
    return Answer(name, *(shared or _after_name(answer_from_proto(parsed(answer_pb2.Answer, data)))))


@lru_cache(maxsize=256)
def _without_arrays(data: bytes) -> tuple[Any, ...] | None:
    """Arrays can be changed, so answers must not share them."""
    message = parsed(answer_pb2.Answer, data)
    arrays = message.obstructions or any(
        map(message.HasField, ("polynomial", "witness", "classifier", "sign_polynomial"))
    )
    return None if arrays else _after_name(answer_from_proto(message))
