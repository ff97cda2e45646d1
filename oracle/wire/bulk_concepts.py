"""Concepts to and from bytes, for batches in which converting could cost more than solving.

Small truth tables in a run differ only in their labels. So what was last converted is remembered, and the
general conversion does the rest.
"""

from collections.abc import Callable

import numpy as np

from oracle.concept.kinds import Concept
from oracle.concept.truth_table import TruthTable
from oracle.concept.variants import variants
from oracle.v1 import concept_pb2
from oracle.wire.concept_proto import LABEL_BYTES, concept_from_proto, concept_to_proto
from oracle.wire.fields_proto import parsed, within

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
