"""The unary calls, as they run in a worker.

To add one, declare it in service.proto and list it in `CALLS`. Deadlines, cancelling, fairness, errors and
metrics then apply to it. A study gets its call from its line in `studies/table.py`.
"""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import grpc
from google.protobuf.message import Message

from oracle.answers.answer import Answer, blank_answer
from oracle.answers.proto import envelope
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from oracle.answers.proto.concept import concept_from_proto
from oracle.answers.proto.fields import field, optional, parsed, within
from oracle.answers.proto.question import options_from_proto
from oracle.answers.question import LEAST_DEGREE, Options
from oracle.answers.validate import FieldError
from oracle.base.errors import LimitError, ProofError
from oracle.batch.following import answer_followed, held_to, is_quick
from oracle.concepts.kinds import Concept
from oracle.concepts.reading import left_out_by
from oracle.server.calls.call import Allowance, Call, reading_for
from oracle.server.calls.classify import ClassifyCall
from oracle.server.calls.responses import TOO_LARGE
from oracle.server.refusal import Refusal
from oracle.studies.audit import audit
from oracle.studies.contract import Study
from oracle.studies.separation.proto_form import separation_from_proto
from oracle.studies.table import STUDIES, study_named
from oracle.v1 import answer_pb2, question_pb2
from oracle.v1 import service_pb2 as pb


@dataclass(frozen=True)
class ConceptCall(Call):
    """A call whose request has the layout of a `SolveRequest`: a concept, and options with limits.

    Attributes:
        read_options: converts the request's options.
        work: from the concept and the options to the result.
        abandon: from the concept, the options and a reason to an undecided result.
        respond: from the result, and whether to pack its arrays, to the response.
    """

    read_options: Callable[[Any], Any]
    work: Callable[[Concept, Any], Any]
    abandon: Callable[[Concept, Any, str], Any]
    respond: Callable[[Any, bool], Message]

    def run(self, request: Any, allowance: Allowance) -> Message:
        started = time.monotonic()
        options, concept = self._read(request, allowance)
        result = self._result(request, concept, options, time.monotonic() - started)
        return self.respond(result, request.options.packed)

    def give_up(self, request: Any, reason: str) -> Message:
        options, concept = self._read(request)
        return self.respond(self.abandon(concept, options, reason), request.options.packed)

    def _result(self, request: Any, concept: Concept, options: Any, spent: float) -> Any:
        """Work for the rest of the time limit, of which reading has `spent` so many seconds."""
        with held_to(options.time_limit, spent, is_quick(concept, LEAST_DEGREE)):
            return self.work(concept, options)

    def _read(self, request: Any, allowance: Allowance | None = None) -> tuple[Any, Concept]:
        options = field(request, "options", self.read_options)
        options = allowance.applied(options) if allowance else options
        terms = options.question.terms if hasattr(options, "question") else None
        model = {key: getattr(options, key, None) for key in ("regression", "family", "trials")}
        with reading_for(options) if allowance else nullcontext():
            return options, field(request, "concept", concept_from_proto, None, terms, model)


class SolveCall(ConceptCall):
    """`Solve`, whose request may also have an earlier answer to start from."""

    def _result(self, request: pb.SolveRequest, concept: Concept, options: Options, spent: float) -> Answer:
        return answer_followed(concept, options, spent, optional(request, "earlier", answer_from_proto))


class VerifyCall(Call):
    """`Verify`: checks a caller's result against its concept."""

    def run(self, request: pb.VerifyRequest, allowance: Allowance) -> pb.VerifyResponse:
        asked = request.time_limit if request.HasField("time_limit") else math.inf
        within("time_limit", lambda: Options(time_limit=asked))
        diagnosis = optional(request, "separation", separation_from_proto)
        if diagnosis is not None and request.HasField("answer"):
            raise FieldError("stands in place of an answer, so give only one of them", "separation")
        answer = diagnosis or field(request, "answer", answer_from_proto)
        concept = field(request, "concept", concept_from_proto, answer)
        try:
            unchecked = audit(answer, concept, time_limit=allowance.time_limit(asked))
        except ProofError as fault:
            return pb.VerifyResponse(verdict=pb.VERDICT_INVALID, reason=str(fault))
        except LimitError as limit:
            return self.give_up(request, str(limit))
        if request.concept.HasField("file") and (reading := concept.space.reading):
            unchecked += (
                f"reading: the file is meant as the answer records: {left_out_by(reading)}",
            ) * reading.leaves_out
        return pb.VerifyResponse(verdict=pb.VERDICT_VALID, unchecked=unchecked)

    def give_up(self, request: pb.VerifyRequest, reason: str) -> pb.VerifyResponse:
        return pb.VerifyResponse(verdict=pb.VERDICT_UNDECIDED, reason=reason)


def _study_call(study: Study[Any, Any]) -> ConceptCall:
    response = getattr(pb, f"{study.rpc}Response")
    return ConceptCall(
        study.options_from_proto,
        study.run,
        study.undecided,
        lambda result, packed: response(**{response.DESCRIPTOR.fields[0].name: study.to_proto(result, packed)}),
    )


CALLS: dict[str, Call] = {
    "Solve": SolveCall(
        options_from_proto,
        answer_followed,
        lambda concept, options, reason: blank_answer(concept, options.question, reason),
        lambda answer, packed: pb.SolveResponse(answer=answer_to_proto(answer, packed)),
    ),
    **{study.rpc: _study_call(study) for study in map(study_named, STUDIES)},
    "Verify": VerifyCall(),
    "Classify": ClassifyCall(),
}
_REQUESTS = {name: getattr(pb, f"{name}Request") for name in CALLS}


def _is_final(request: pb.SolveRequest, response: pb.SolveResponse) -> bool:
    """Whether more time could not have given a better answer."""
    answer = response.answer
    brief = request.options.detail in (question_pb2.DETAIL_DEGREE, question_pb2.DETAIL_PROOF)
    whole = brief or answer.HasField("classifier") or answer.status == answer_pb2.STATUS_INSEPARABLE
    optimal = all(each.value == each.bound for each in (answer.objective, *answer.errors_by_degree))
    cut_short = any(note.startswith("the classifier") and "limit" in note for note in answer.notes)
    return (
        whole
        and not cut_short
        and optimal
        and answer.status != answer_pb2.STATUS_UNDECIDED
        and not answer.reason
    )


CACHEABLE: dict[str, Callable[[Any, Any], bool]] = {"Solve": _is_final}
"""The calls that use the cache, each with the test of whether a response to a request may be kept."""


def perform(name: str, data: bytes, allowance: Allowance) -> tuple[bytes, bool]:
    """Return the response to a serialised request, and whether it may be cached."""
    request = parsed(_REQUESTS[name], data)
    response = CALLS[name].run(request, allowance)
    serialised = response.SerializeToString()
    if len(serialised) > allowance.response_bytes:
        raise Refusal(grpc.StatusCode.RESOURCE_EXHAUSTED, TOO_LARGE)
    return serialised, name in CACHEABLE and CACHEABLE[name](request, response)


def give_up(name: str, data: bytes, reason: str) -> bytes:
    return CALLS[name].give_up(parsed(_REQUESTS[name], data), reason).SerializeToString()


def interim_response(data: bytes, answer: Answer) -> bytes:
    """Return the response to a serialised `SolveRequest`, with an answer that its worker reported."""
    options = parsed(question_pb2.Options, parsed(envelope.SolveRequest, data).options)
    return pb.SolveResponse(answer=answer_to_proto(answer, options.packed)).SerializeToString()
