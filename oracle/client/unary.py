"""The unary calls, each as the bytes to send and a reading of those that come back."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from oracle.answers.answer import Answer, Status
from oracle.answers.proto import envelope
from oracle.answers.proto.answer import answer_from_bytes, answer_to_proto
from oracle.answers.proto.concept import concept_to_proto
from oracle.answers.question import Detail, Options
from oracle.base.errors import LimitError, ProofError
from oracle.client.asking import SolveSettings, from_server, warn_of
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept
from oracle.studies.separation.proto_form import separation_to_proto
from oracle.studies.separation.result import Separation
from oracle.v1 import service_pb2 as pb

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Exchange(Generic[Value]):
    """One unary call, ready to be sent and sent again. `read` turns the response into the caller's value."""

    method: str
    request: bytes
    read: Callable[[bytes], Value]
    timeout: float | None = None


@dataclass(frozen=True, slots=True)
class ServerInfo:
    """A server's version and limits, in seconds and bytes."""

    version: str
    workers: int
    max_time_limit: float
    memory_limit: int
    max_message_bytes: int


def earlier_to_bytes(earlier: Answer) -> bytes:
    """Serialise an earlier answer for a request, without the classifier, which the server has no use for."""
    return answer_to_proto(replace(earlier, name="", classifier=None), packed=True).SerializeToString()


def solve(given: Concept | str, settings: SolveSettings, earlier: Answer | None = None) -> Exchange[Answer]:
    concept = as_concept(given)
    request = envelope.SolveRequest(
        concept=concept_to_proto(concept).SerializeToString(),
        options=settings.serialised(),
        earlier=earlier and earlier_to_bytes(earlier),
    )

    def read(data: bytes) -> Answer:
        serialised = envelope.SolveResponse.FromString(data).answer
        answer = from_server(concept.name, answer_from_bytes, serialised, concept.name)
        return settings.checked(answer, concept)

    return Exchange("Solve", request.SerializeToString(), read)


def degree(given: Concept | str, time_limit: float, verify: bool) -> Exchange[int | None]:
    exchange = solve(given, SolveSettings(Options(detail=Detail.DEGREE, time_limit=time_limit), verify))

    def read(data: bytes) -> int | None:
        answer = exchange.read(data)
        if answer.status is Status.UNDECIDED:
            raise LimitError(f"{answer.reason}; the degree is at least {answer.bounds[0]}")
        return answer.degree

    return Exchange(exchange.method, exchange.request, read)


def verify(answer: Answer | Separation, given: Concept | str, time_limit: float) -> Exchange[None]:
    request = pb.VerifyRequest(
        concept=concept_to_proto(as_concept(given)),
        answer=answer_to_proto(replace(answer, name=""), packed=True) if isinstance(answer, Answer) else None,
        separation=separation_to_proto(answer, packed=True) if isinstance(answer, Separation) else None,
        time_limit=None if time_limit == math.inf else time_limit,
    )

    def read(data: bytes) -> None:
        response = pb.VerifyResponse.FromString(data)
        if response.verdict != pb.VERDICT_VALID:
            raise (ProofError if response.verdict == pb.VERDICT_INVALID else LimitError)(response.reason)
        warn_of(response.unchecked)

    return Exchange("Verify", request.SerializeToString(), read)


def info() -> Exchange[ServerInfo]:
    def read(data: bytes) -> ServerInfo:
        got = pb.GetInfoResponse.FromString(data)
        return ServerInfo(got.version, got.workers, got.max_time_limit, got.memory_limit, got.max_message_bytes)

    return Exchange("GetInfo", b"", read, timeout=10)
