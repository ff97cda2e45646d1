"""Concepts and answers to and from bytes, for batches in which converting could cost more than solving.

Small truth tables in a run differ only in their labels, and their answers without proofs take few
values. So what was last converted is remembered, and the general conversion does the rest.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from oracle.answer.answer import Answer
from oracle.concept.kinds import Concept
from oracle.concept.truth_table import TruthTable
from oracle.concept.variants import variants
from oracle.v1 import answer_pb2, concept_pb2
from oracle.wire.answer_proto import answer_from_proto, answer_to_proto
from oracle.wire.concept_proto import LABEL_BYTES, concept_from_proto, concept_to_proto
from oracle.wire.fields_proto import parsed, within

_SHORT_ANSWER = 400
_LABEL = np.dtype(np.int8)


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
        self._with_labels: Callable[[object], TruthTable] | None = None
        self._head, self._length = b"", 0

    def read(self, data: bytes) -> Concept:
        if self._with_labels and len(data) == self._length and data.startswith(self._head):
            labels = data[len(self._head) :]
            if not labels.translate(None, LABEL_BYTES):
                return self._with_labels(np.frombuffer(labels, _LABEL))
        message = within("concept", parsed, concept_pb2.Concept, data)
        concept: Concept = within("concept", concept_from_proto, message)
        if isinstance(concept, TruthTable) and not concept.conflicts and _ends_with_labels(message, data):
            self._with_labels = variants(concept, "labels")
            self._head, self._length = data[: -len(concept.labels)], len(data)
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
    named = _without_arrays(data) if len(data) < _SHORT_ANSWER else None
    if named is not None:
        return named(name)
    return replace(answer_from_proto(parsed(answer_pb2.Answer, data)), name=name)


@lru_cache(maxsize=256)
def _without_arrays(data: bytes) -> Callable[[object], Answer] | None:
    """Arrays can be changed, so answers must not share them."""
    message = parsed(answer_pb2.Answer, data)
    parts = ("polynomial", "witness", "classifier", "sign_polynomial")
    if message.obstructions or any(map(message.HasField, parts)):
        return None
    return variants(answer_from_proto(message), "name")
