"""One response of a batch. Its answers stay serialised until the caller comes for them."""

from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any

from oracle.answers.answer import Answer
from oracle.answers.proto import envelope
from oracle.answers.proto.answer import answer_from_bytes
from oracle.answers.proto.fields import parsed, within
from oracle.answers.proto.stack import stack_from_proto
from oracle.answers.stack import AnswerStack
from oracle.base.errors import InputError
from oracle.check.answer_stack import accepted
from oracle.concepts.kinds import Concept
from oracle.v1 import answer_pb2 as pb


class Reply:
    """One parsed response. `rows` maps each id that it answers to its position. `bytes_per_row` is a mean."""

    def __init__(self, data: bytes) -> None:
        response: Any = envelope.SolveBatchResponse.FromString(data)
        self._ids: list[int] = response.ids[:]
        self._count = len(self._ids)
        self.rows: dict[int, int] = dict(zip(self._ids, count()))
        self._accepted: list[bool] | None = None
        self.bytes_per_row = len(data) // max(1, self._count)
        self._answers: list[bytes] = response.answers[:]
        self._serialised_stack: bytes = response.stack

    def answer(self, number: int, name: str) -> Answer:
        if self._serialised_stack:
            return self._stack.answer(self.rows[number], name)
        if len(self._answers) != self._count:
            raise InputError(f"{self._count:,} ids came with {len(self._answers):,} answers")
        return answer_from_bytes(self._answers[self.rows[number]], name)

    def is_accepted(self, number: int, concept_of: Callable[[int], Concept | None]) -> bool:
        """Whether the answer is in a stack, and passes its check. The first call checks all the rows."""
        if self._serialised_stack and self._accepted is None:
            self._accepted = accepted(self._stack, list(map(concept_of, self._ids)))
        return self._accepted is not None and self._accepted[self.rows[number]]

    @cached_property
    def _stack(self) -> AnswerStack:
        message = within("stack", parsed, pb.AnswerStack, self._serialised_stack)
        return within("stack", stack_from_proto, message, self._count)
