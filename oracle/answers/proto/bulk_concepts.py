"""Concepts to and from bytes, for batches in which converting could cost more than solving.

The messages of small truth tables in a batch mostly differ only in their labels, which come last. So the
writer and the reader each remember the bytes before the labels of the last table. Only a concept that does
not share them goes through the general conversion.
"""

from dataclasses import dataclass, replace

import numpy as np

from oracle.answers.proto.concept import LABEL_BYTES, concept_from_proto, concept_to_proto
from oracle.answers.proto.fields import parsed, within
from oracle.base.arithmetic.integers import Ints
from oracle.concepts.kinds import Concept
from oracle.concepts.truth_table import TruthTable
from oracle.v1 import concept_pb2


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


@dataclass(frozen=True, slots=True)
class Alike:
    """Truth tables that differ from `first` in their labels alone, and their positions among the messages."""

    first: TruthTable
    positions: list[int]
    rows: list[bytes]

    def labels(self) -> Ints:
        return np.frombuffer(b"".join(self.rows), np.int8).reshape(len(self.rows), -1)

    def tables(self) -> dict[int, TruthTable]:
        rows = zip(self.positions, self.labels(), strict=True)
        return {position: replace(self.first, labels=labels) for position, labels in rows}


class ConceptReader:
    """The inverse of `ConceptWriter`, for any valid message. It gathers truth tables into `groups`."""

    def __init__(self) -> None:
        self.groups: dict[bytes, Alike] = {}
        self._last: Alike | None = None
        self._head, self._length = b"", 0

    def read(self, position: int, data: bytes) -> Concept | None:
        """The concept; or None for a truth table, which is then added to one of the `groups`."""
        labels, group = data[len(self._head) :], self._last
        like_last = len(data) == self._length and data.startswith(self._head)
        if group is None or not like_last or labels.translate(None, LABEL_BYTES):
            message = within("concept", parsed, concept_pb2.Concept, data)
            concept: Concept = within("concept", concept_from_proto, message)
            if not isinstance(concept, TruthTable) or concept.conflicts or not _ends_with_labels(message, data):
                return concept
            self._head, self._length, labels = data[: -len(concept.labels)], len(data), concept.labels.tobytes()
            group = self._last = self.groups.setdefault(self._head, Alike(concept, [], []))
        group.positions.append(position)
        group.rows.append(labels)
        return None


def _ends_with_labels(message: concept_pb2.Concept, data: bytes) -> bool:
    """Another writer may order the fields otherwise, or add some."""
    message.DiscardUnknownFields()
    return message.HasField("truth_table") and message.SerializeToString() == data
