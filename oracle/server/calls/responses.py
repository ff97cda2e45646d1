"""Packs answers into responses that their caller can receive. An answer that is too large loses detail."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from oracle.answers.answer import Answer, fields_beyond
from oracle.answers.proto import envelope
from oracle.answers.proto.answer import answer_to_proto
from oracle.answers.proto.fields import choice_to_proto
from oracle.answers.proto.stack import stack_to_proto
from oracle.answers.question import Detail
from oracle.answers.stack import AnswerStack
from oracle.answers.validate import FieldError
from oracle.base.limits import MESSAGE_BYTES
from oracle.base.wording import shorten
from oracle.v1 import answer_pb2 as pb

TOO_LARGE = f"the response would pass the limit of {MESSAGE_BYTES >> 20} MB on a message; ask for less detail"

STOCK_RESPONSE_BYTES = 4 << 20
"""What a gRPC client accepts unless it is told otherwise."""
FRAMING_BYTES = 40
"""The most that a response takes for one answer, beyond the answer itself."""
_LEAST_RESPONSE_BYTES = 1024
"""Room enough for `error_answer`, with its id."""
_NAME_WIDTH, _MESSAGE_WIDTH = 60, 160  # characters, each of up to 4 bytes


@dataclass(frozen=True, slots=True)
class ResponseFormat:
    """How the caller wants its answers written. `most_bytes` is None if it set no limit."""

    packed: bool
    stacks: bool
    most_bytes: int | None = None


def batch_responses(ids: Sequence[int], answers: Sequence[bytes], form: ResponseFormat) -> list[bytes]:
    """Pack serialised answers into few responses, never together beyond what a stock client accepts."""
    room = (form.most_bytes or MESSAGE_BYTES) - FRAMING_BYTES
    shared = min(form.most_bytes or STOCK_RESPONSE_BYTES, STOCK_RESPONSE_BYTES)
    responses, size = [], shared
    for number, answer in zip(ids, answers, strict=True):
        if too_large := len(answer) > room:
            answer = shortened(answer, room) if form.most_bytes else error_answer("", TOO_LARGE)
        if (size := size + len(answer) + FRAMING_BYTES) > shared:
            responses.append(envelope.SolveBatchResponse())
            size = len(answer) + FRAMING_BYTES
        responses[-1].ids.append(number)
        responses[-1].answers.append(answer)
        if too_large and form.most_bytes:
            responses[-1].shortened.append(number)
    return [response.SerializeToString() for response in responses]


class Responses:
    """Gathers the answers of a chunk. `positions` are the items answered so far, and `statuses` counts them."""

    def __init__(self, ids: list[int], form: ResponseFormat) -> None:
        self.positions: list[int] = []
        self.statuses: Counter[str] = Counter()
        self._ids, self._form = ids, form
        self._stacks: list[bytes] = []
        self._single_ids: list[int] = []
        self._singles: list[bytes] = []

    def add(self, position: int, answer: Answer) -> None:
        self.positions.append(position)
        self.statuses[answer.status] += 1
        self._single_ids.append(self._ids[position])
        self._singles.append(answer_to_proto(answer, self._form.packed).SerializeToString())

    def add_stack(self, positions: list[int], stack: AnswerStack, names: Iterable[str]) -> None:
        """Add these answers. `names` is read only when they are sent singly."""
        if not self._form.stacks or stack.certificates is not None:
            for row, (position, name) in enumerate(zip(positions, names, strict=False)):
                self.add(position, stack.answer(row, name))
            return
        ids, data = [self._ids[position] for position in positions], stack_to_proto(stack).SerializeToString()
        response = envelope.SolveBatchResponse(ids=ids, stack=data).SerializeToString()
        if len(response) <= (self._form.most_bytes or STOCK_RESPONSE_BYTES):
            self._stacks.append(response)
            self.positions += positions
            for choice, count in Counter(stack.choices).items():
                self.statuses[stack.verdicts[choice].status] += count
        elif half := len(positions) // 2:
            for rows in (slice(half), slice(half, None)):
                self.add_stack(positions[rows], stack.part(rows), ())
        else:
            self.add(positions[0], stack.answer(0, ""))

    def serialised(self) -> list[bytes]:
        return self._stacks + batch_responses(self._single_ids, self._singles, self._form)


def response_limit(asked: int) -> int:
    """Check a request's `max_response_bytes`, where 0 stands for none, and cap it."""
    if 0 < asked < _LEAST_RESPONSE_BYTES:
        raise FieldError(f"must be at least {_LEAST_RESPONSE_BYTES:,}", "max_response_bytes")
    return min(asked, MESSAGE_BYTES)


def shortened(data: bytes, room: int) -> bytes:
    """Fit a serialised answer in `room` bytes: drop its classifier, then its proofs, or else give an error."""
    message = pb.Answer.FromString(data)
    if message.status == pb.STATUS_ERROR:
        return error_answer(message.name, message.message)
    message.ClearField("posterior")
    for detail in (Detail.PROOF, Detail.DEGREE):
        for name in fields_beyond(detail):
            message.ClearField(name)
        cause = f"its {len(data):,} bytes would pass max_response_bytes"
        message.notes.append(f"the answer is sent at {choice_to_proto(detail)}, as {cause}")
        if message.ByteSize() <= room:
            return message.SerializeToString()
        message.notes.pop()
    status = pb.Status.Name(message.status).removeprefix("STATUS_").lower()
    upper = f" and at most {message.upper_bound}" if message.HasField("upper_bound") else ""
    found = f"it is {status}, and the least degree is at least {message.lower_bound}{upper}"
    return error_answer(message.name, f"the answer passes max_response_bytes at any detail; {found}")


def error_answer(name: str, message: str) -> bytes:
    brief = Answer.error(shorten(name, _NAME_WIDTH), shorten(message, _MESSAGE_WIDTH))
    return answer_to_proto(brief, packed=True).SerializeToString()
