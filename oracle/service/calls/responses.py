"""The responses that carry a chunk's answers: one for each stack, and one for all the rest."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from oracle.answer.answer import Answer
from oracle.answer.stack import AnswerStack
from oracle.wire.proto import envelope
from oracle.wire.proto.answer import answer_to_proto
from oracle.wire.proto.stack import stack_to_proto


@dataclass(frozen=True, slots=True)
class ResponseFormat:
    """How the caller wants its answers written."""

    packed: bool
    stacks: bool


class Responses:
    """`positions` are those of the items answered so far, and `statuses` counts their answers."""

    def __init__(self, ids: list[int], form: ResponseFormat) -> None:
        self.positions: list[int] = []
        self.statuses: Counter[str] = Counter()
        self._ids, self._form = ids, form
        self._stacks: list[bytes] = []
        self._rest = envelope.SolveBatchResponse()

    def add(self, position: int, answer: Answer) -> None:
        self.positions.append(position)
        self.statuses[answer.status] += 1
        self._rest.ids.append(self._ids[position])
        self._rest.answers.append(answer_to_proto(answer, self._form.packed).SerializeToString())

    def add_stack(self, positions: list[int], stack: AnswerStack, names: Iterable[str]) -> None:
        """The names are drawn only for a caller that takes no stacks."""
        if not self._form.stacks:
            for row, (position, name) in enumerate(zip(positions, names, strict=False)):
                self.add(position, stack.answer(row, name))
            return
        self.positions += positions
        for choice, count in Counter(stack.choices).items():
            self.statuses[stack.verdicts[choice].status] += count
        ids, data = [self._ids[position] for position in positions], stack_to_proto(stack).SerializeToString()
        self._stacks.append(envelope.SolveBatchResponse(ids=ids, stack=data).SerializeToString())

    def serialised(self) -> list[bytes]:
        return [*self._stacks, self._rest.SerializeToString()] if self._rest.ids else self._stacks
