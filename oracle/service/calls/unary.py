"""The unary calls, as they run in a worker.

To add one, declare it in service.proto, write a function from its request and an `Allowance` to its
response, and list it in `CALLS`. Deadlines, cancelling, fairness, errors and metrics then apply to it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import grpc
from google.protobuf import message_factory
from google.protobuf.message import Message

from oracle.answer.blank import blank_answer
from oracle.answer.question import Options
from oracle.api import answer_one
from oracle.check.verify import verify
from oracle.errors import LimitError, ProofError
from oracle.limits import DEFAULT_TIME_LIMIT, MESSAGE_BYTES
from oracle.service.calls import studies
from oracle.service.calls.allowance import Allowance
from oracle.service.refusal import Refusal
from oracle.v1 import answer_pb2, question_pb2
from oracle.v1 import service_pb2 as pb
from oracle.v1.explanation_pb2 import ExplainOptions
from oracle.v1.learning_pb2 import LearnOptions
from oracle.v1.teaching_pb2 import TeachOptions
from oracle.wire.proto import envelope
from oracle.wire.proto.answer import answer_from_proto, answer_to_proto
from oracle.wire.proto.concept import concept_from_proto
from oracle.wire.proto.fields import field, parsed, within
from oracle.wire.proto.question import options_from_proto

_LARGEST_RESPONSE = MESSAGE_BYTES - 64  # a batch adds an id


@dataclass(frozen=True, slots=True)
class Call:
    """`run` gives the response, and raises `InputError` for a bad request.

    After it had to be stopped, it is given the reason in place of an allowance, and gives a quick response
    that claims nothing. `lasting` says whether a response to a request may be cached.
    `seconds` reads the time limit from a serialised request, so that a hung worker is stopped sooner.
    """

    run: Callable[[Any, Allowance | str], Message]
    lasting: Callable[[Any, Any], bool] | None = None
    seconds: Callable[[bytes], float] | None = None


def _solve(request: pb.SolveRequest, granted: Allowance | str) -> pb.SolveResponse:
    options = field(request, "options", options_from_proto)
    concept = field(request, "concept", concept_from_proto)
    if isinstance(granted, str):
        answer = blank_answer(concept, options.question, granted)
    else:
        answer = answer_one(concept, granted.applied(options))
    return pb.SolveResponse(answer=answer_to_proto(answer, request.options.packed))


def _settled(request: pb.SolveRequest, response: pb.SolveResponse) -> bool:
    """Whether more time could not have given a better answer."""
    answer = response.answer
    brief = request.options.detail in (question_pb2.DETAIL_DEGREE, question_pb2.DETAIL_PROOF)
    whole = brief or answer.HasField("classifier") or answer.status == answer_pb2.STATUS_INSEPARABLE
    optimal = all(each.value == each.bound for each in (answer.objective, *answer.errors_by_degree))
    return whole and optimal and answer.status != answer_pb2.STATUS_UNDECIDED and not answer.reason


def _time_limit(kind: Any, request: bytes) -> float:
    """Requests with options all have the layout of a `SolveRequest`."""
    options = within("options", parsed, kind, parsed(envelope.SolveRequest, request).options)
    return options.time_limit or DEFAULT_TIME_LIMIT


def _verify(request: pb.VerifyRequest, granted: Allowance | str) -> pb.VerifyResponse:
    if isinstance(granted, str):
        return pb.VerifyResponse(verdict=pb.VERDICT_UNDECIDED, reason=granted)
    asked = request.time_limit if request.HasField("time_limit") else math.inf
    within("time_limit", lambda: Options(time_limit=asked))
    concept, answer = field(request, "concept", concept_from_proto), field(request, "answer", answer_from_proto)
    try:
        verify(answer, concept, time_limit=granted.time_limit(asked))
    except ProofError as fault:
        return pb.VerifyResponse(verdict=pb.VERDICT_INVALID, reason=str(fault))
    except LimitError as limit:
        return _verify(request, str(limit))
    return pb.VerifyResponse(verdict=pb.VERDICT_VALID)


CALLS = {
    "Solve": Call(_solve, _settled, partial(_time_limit, question_pb2.Options)),
    "Learn": Call(studies.learn, seconds=partial(_time_limit, LearnOptions)),
    "Teach": Call(studies.teach, seconds=partial(_time_limit, TeachOptions)),
    "Explain": Call(studies.explain, seconds=partial(_time_limit, ExplainOptions)),
    "Verify": Call(_verify),
}


def perform(name: str, data: bytes, allowance: Allowance) -> tuple[bytes, bool]:
    """The response to a serialised request, and whether it may be cached."""
    call, request = CALLS[name], _request(name, data)
    response = call.run(request, allowance)
    serialised = response.SerializeToString()
    if len(serialised) > _LARGEST_RESPONSE:
        cause = (
            f"the response would pass the limit of {MESSAGE_BYTES >> 20} MB on a message; ask for less detail"
        )
        raise Refusal(grpc.StatusCode.RESOURCE_EXHAUSTED, cause)
    return serialised, call.lasting is not None and call.lasting(request, response)


def give_up(name: str, data: bytes, reason: str) -> bytes:
    return CALLS[name].run(_request(name, data), reason).SerializeToString()


def _request(name: str, data: bytes) -> Message:
    return parsed(message_factory.GetMessageClass(envelope.SERVICE.methods_by_name[name].input_type), data)
