"""`Learn`, `Teach` and `Explain`, as they run in a worker. Each is the `run` of a `Call`."""

from dataclasses import replace

from oracle.explanation.explain import OVERRUN, explain_one, unexplained
from oracle.learning.learn import learn_one, unlearned
from oracle.service.calls.allowance import Allowance
from oracle.teaching.teach import teach_one, untaught
from oracle.v1 import service_pb2 as pb
from oracle.wire.proto.concept import concept_from_proto
from oracle.wire.proto.fields import field
from oracle.wire.proto.studies.explanation import explain_options_from_proto, explanation_to_proto
from oracle.wire.proto.studies.learning import learn_options_from_proto, learning_to_proto
from oracle.wire.proto.studies.teaching import teach_options_from_proto, teaching_to_proto


def learn(request: pb.LearnRequest, granted: Allowance | str) -> pb.LearnResponse:
    options = field(request, "options", learn_options_from_proto)
    concept = field(request, "concept", concept_from_proto)
    if isinstance(granted, str):
        learning = unlearned(concept, options, granted)
    else:
        learning = learn_one(concept, granted.applied(options))
    return pb.LearnResponse(learning=learning_to_proto(learning, request.options.packed))


def teach(request: pb.TeachRequest, granted: Allowance | str) -> pb.TeachResponse:
    options = field(request, "options", teach_options_from_proto)
    concept = field(request, "concept", concept_from_proto)
    if isinstance(granted, str):
        teaching = untaught(concept, options, granted)
    else:
        teaching = teach_one(concept, granted.applied(options))
    return pb.TeachResponse(teaching=teaching_to_proto(teaching, request.options.packed))


def explain(request: pb.ExplainRequest, granted: Allowance | str) -> pb.ExplainResponse:
    options = field(request, "options", explain_options_from_proto)
    concept = field(request, "concept", concept_from_proto)
    if isinstance(granted, str):
        found = unexplained(concept, options, granted)
    else:
        seconds = min(options.time_limit, granted.time_limit() / OVERRUN)
        found = explain_one(concept, granted.applied(replace(options, time_limit=seconds)))
    return pb.ExplainResponse(explanation=explanation_to_proto(found, request.options.packed))
