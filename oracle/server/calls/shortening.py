"""An answer that is too large for its caller to receive, with as much of its detail as fits."""

from oracle.answers.answer import Answer, fields_beyond
from oracle.answers.proto.answer import answer_to_proto
from oracle.answers.proto.fields import choice_to_proto
from oracle.answers.question import Detail
from oracle.answers.validate import FieldError
from oracle.base.limits import MESSAGE_BYTES
from oracle.base.wording import shorten
from oracle.v1 import answer_pb2 as pb

STOCK_RESPONSE_BYTES = 4 << 20
"""What a gRPC client accepts unless it is told otherwise."""
FRAMING_BYTES = 40
"""The most that a response takes for one answer, beyond the answer itself."""
_LEAST_RESPONSE_BYTES = 1024
"""Room enough for `error_answer`, with its id."""
_NAME_WIDTH, _MESSAGE_WIDTH = 60, 160  # characters, each of up to 4 bytes


def response_limit(asked: int) -> int:
    """From a request's `max_response_bytes`, where 0 stands for none."""
    if 0 < asked < _LEAST_RESPONSE_BYTES:
        raise FieldError(f"must be at least {_LEAST_RESPONSE_BYTES:,}", "max_response_bytes")
    return min(asked, MESSAGE_BYTES)


def shortened(data: bytes, room: int) -> bytes:
    """A serialised answer in `room` bytes: without its classifier, or its proofs too, or else as an error."""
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
