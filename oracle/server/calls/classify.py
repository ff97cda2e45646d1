"""The `Classify` call: `predict`, with an answer that is given or is found first."""

import time
from dataclasses import replace

from oracle.answers.answer import Answer
from oracle.answers.json.answer import from_json
from oracle.answers.json.values import Field
from oracle.answers.predicting.predict import predict_blocks
from oracle.answers.predicting.scoring import why_no_polynomial
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from oracle.answers.proto.concept import concept_from_proto
from oracle.answers.proto.fields import field, within
from oracle.answers.proto.prediction import add_predictions, rows_from_proto
from oracle.answers.proto.question import options_from_proto
from oracle.answers.question import Detail
from oracle.answers.validate import FieldError
from oracle.api import answer_one
from oracle.base.errors import InputError
from oracle.batch.following import held_to, is_quick
from oracle.server.calls.call import Allowance, Call, reading_for
from oracle.studies.fit.forms import fit_from_json, fit_from_proto, is_fit
from oracle.studies.fit.result import Fit
from oracle.v1 import service_pb2 as pb


def _from_json(line: str) -> Answer | Fit:
    return fit_from_json(line) if '"proved"' in line and is_fit(Field.parse(line)) else from_json(line)


_GIVEN = {"answer": answer_from_proto, "answer_json": _from_json, "fit": fit_from_proto}


class ClassifyCall(Call):
    def run(self, request: pb.ClassifyRequest, allowance: Allowance) -> pb.ClassifyResponse:
        rows, options = rows_from_proto(request)
        response, form = pb.ClassifyResponse(), request.WhichOneof("model")
        if form is None:
            raise InputError("give one of answer, answer_json, fit and concept")
        if form == "concept":
            answer: Answer | Fit = _solved(request, allowance, response)
        else:
            answer = field(request, form, _GIVEN[form])  # type: ignore[arg-type]
        if isinstance(answer, Fit) or answer.polynomial is not None:
            blocks = predict_blocks(answer, rows, options)
            within(request.WhichOneof("rows") or "", add_predictions, response, blocks)
        elif form == "concept":
            response.reason = why_no_polynomial(answer)
        else:
            raise FieldError(why_no_polynomial(answer), form)
        return response

    def give_up(self, request: pb.ClassifyRequest, reason: str) -> pb.ClassifyResponse:
        return pb.ClassifyResponse(reason=reason)


def _solved(request: pb.ClassifyRequest, allowance: Allowance, response: pb.ClassifyResponse) -> Answer:
    """Solve the request's concept.

    Return the whole answer, and put as much as was asked for in the response.
    """
    options, started = allowance.applied(field(request, "options", options_from_proto)), time.monotonic()
    with reading_for(options):
        concept = field(request, "concept", concept_from_proto, None, options.question.terms)
    with held_to(options.time_limit, time.monotonic() - started, is_quick(concept, options.question)):
        answer = answer_one(concept, replace(options, detail=Detail.FULL))
    detail = options.detail if request.options.detail else Detail.DEGREE
    response.answer.CopyFrom(answer_to_proto(answer.trimmed(detail), request.options.packed))
    return answer
