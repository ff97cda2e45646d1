"""The `Classify` call. With `verify`, the answer is checked here and the rows are classified again."""

from dataclasses import replace
from typing import Any

import numpy as np

from oracle.answers.answer import Answer, Status
from oracle.answers.predicting.predict import PredictKeywords, PredictOptions, predict_blocks
from oracle.answers.predicting.predictions import Predictions, Unseen
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from oracle.answers.proto.concept import concept_to_proto
from oracle.answers.proto.fields import choice_to_proto, parsed
from oracle.answers.proto.prediction import points_to_proto, predictions_from_proto, rows_from_proto
from oracle.answers.proto.question import options_to_proto
from oracle.answers.question import Detail, Keywords, Options
from oracle.base.errors import InputError, LimitError, ProofError
from oracle.client.asking import check_remote, from_server, warn_of
from oracle.client.files import file_message
from oracle.client.unary import Exchange
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.formats.columns.choices import column_refs
from oracle.concepts.formats.new_rows import is_file, rows_in_memory
from oracle.concepts.kinds import Concept
from oracle.concepts.space import own_labels
from oracle.studies.fit.forms import fit_to_proto
from oracle.studies.fit.result import Fit
from oracle.v1 import service_pb2 as pb


class ClassifyKeywords(PredictKeywords, Keywords, total=False):
    """Those of `predict`; and for a concept, those of `solve`."""


def split_classify_keywords(using: object, keywords: Any) -> tuple[Any, Any]:
    """Return the keywords of `predict`, and those of `solve`."""
    own = {key: value for key, value in keywords.items() if key in PredictKeywords.__annotations__}
    solving = {key: value for key, value in keywords.items() if key not in own}
    if isinstance(using, Answer | Fit) and solving:
        raise InputError(f"{min(solving)} applies to a concept, not to an answer")
    return own, solving


def classify(
    using: Answer | Fit | Concept | str, rows: Any, verify: bool, **keywords: Any
) -> Exchange[Predictions]:
    own, keywords = split_classify_keywords(using, keywords)
    request = _request(rows, PredictOptions(**own))
    options = replace(Options.of(**keywords), detail=Detail.FULL if verify else Detail.DEGREE)
    given = using if isinstance(using, Answer | Fit) else as_concept(using)
    if isinstance(given, Answer):
        request.answer.CopyFrom(answer_to_proto(replace(given, witness=None), packed=True))
    elif isinstance(given, Fit):
        request.fit.CopyFrom(fit_to_proto(replace(given, classifier=None), packed=True))
    else:
        request.concept.CopyFrom(concept_to_proto(given, named=True))
        request.options.CopyFrom(options_to_proto(options))

    def read(data: bytes) -> Predictions:
        response = from_server(given.name, parsed, pb.ClassifyResponse, data)
        if response.reason and not response.HasField("answer"):
            raise LimitError(response.reason)
        if isinstance(given, Answer | Fit):
            answer = given
        else:
            answer = from_server(given.name, answer_from_proto, response.answer)
            if verify:
                warn_of(check_remote(answer, given, answer.question == options.question))
        if response.reason:
            fault = LimitError if answer.status == Status.UNDECIDED else InputError
            raise fault(f"the answer for {answer.name!r} cannot predict: {response.reason}")
        found = from_server(given.name, predictions_from_proto, response, answer.classes)
        found = _classified_again(answer, request, found) if verify else found
        return replace(found, own_labels=tuple(own_labels(given.space, answer.classes)))

    return Exchange("Classify", request.SerializeToString(), read)


def _request(rows: Any, options: PredictOptions) -> pb.ClassifyRequest:
    request = pb.ClassifyRequest(
        unseen=choice_to_proto(Unseen(options.unseen)),
        target=None if options.target is None else str(options.target),
        keep=map(str, column_refs(options.keep)),
        why=options.why,
    )
    if is_file(rows):
        reading = {name: getattr(options, name) for name in ("format", "header", "sheet", "decimal")}
        request.file.CopyFrom(file_message(rows, **reading))
    else:
        request.points.CopyFrom(points_to_proto(rows_in_memory(rows)))
    return request


def _classified_again(answer: Answer | Fit, request: pb.ClassifyRequest, found: Predictions) -> Predictions:
    own = Predictions.joined(list(predict_blocks(answer, *rows_from_proto(request))))
    if not np.array_equal(own.choices, found.choices):
        raise ProofError(f"the server's classes are not those of the answer for {answer.name!r}")
    return own
