"""What is asked of `explain`, and what it finds, to and from protobuf."""

from dataclasses import astuple, replace

from oracle.answers import validate
from oracle.answers.proto.answer import answer_from_proto
from oracle.answers.proto.fields import choice_from_proto, choice_to_proto, field, optional
from oracle.answers.proto.numbers import list_to_proto, pairs_from_proto
from oracle.answers.proto.question import limits_to_proto, with_limits
from oracle.answers.proto.records import record_from_proto, record_to_proto, register
from oracle.answers.question import Model, Question
from oracle.answers.schema import Scope
from oracle.studies.explain.result import Dependence, ExplainOptions, Explanation, Step, Trend, Unateness
from oracle.v1 import explanation_pb2 as pb


def explain_options_to_proto(options: ExplainOptions) -> pb.ExplainOptions:
    model = choice_to_proto(options.question.model)
    return pb.ExplainOptions(
        model=model, shuffles=options.shuffles, folds=options.folds, **limits_to_proto(options)
    )


def explain_options_from_proto(message: pb.ExplainOptions) -> ExplainOptions:
    model = field(message, "model", choice_from_proto, Model) if message.model else Model.POLYNOMIAL
    options = field(message, "shuffles", lambda count: ExplainOptions(Question(model=model), shuffles=count))
    return with_limits(message, field(message, "folds", lambda count: replace(options, folds=count)))


def explanation_to_proto(found: Explanation, packed: bool) -> pb.Explanation:
    return pb.Explanation(**record_to_proto(found, Scope(found.answer.space, found.answer.classes), packed))


def explanation_from_proto(message: pb.Explanation) -> Explanation:
    answer = field(message, "answer", answer_from_proto)
    return record_from_proto(
        Explanation,
        message,
        Scope(answer.space, answer.classes),
        answer=answer,
        majority=optional(message, "majority", answer_from_proto),
    )


def _dependence_to_proto(pair: Dependence, *_: object) -> pb.Dependence:
    return pb.Dependence(first=pair.columns[0], second=pair.columns[1], bits=pair.bits, chance=pair.chance)


def _dependence(message: pb.Dependence, scope: Scope) -> Dependence:
    first, second = (field(message, name, validate.variable, scope) for name in ("first", "second"))
    return Dependence((first, second), message.bits, message.chance)


def _unateness_to_proto(entry: Unateness, scope: Scope, packed: bool) -> pb.Unateness:
    """Released clients refuse a new trend, so unknown is sent as flat with a flag."""
    unknown = entry.trend is Trend.UNKNOWN
    sent = replace(entry, trend=Trend.FLAT) if unknown else entry
    return pb.Unateness(**record_to_proto(sent, scope, packed), unknown=unknown)


def _unateness(message: pb.Unateness, scope: Scope) -> Unateness:
    entry = record_from_proto(Unateness, message, scope)
    return replace(entry, trend=Trend.UNKNOWN) if message.unknown else entry


register(Unateness, _unateness_to_proto, _unateness)
register(Dependence, _dependence_to_proto, _dependence)
register(
    tuple[Step, ...],
    lambda steps, _, packed: list_to_proto(map(astuple, steps), packed),
    lambda given, _: tuple(Step(*pair) for pair in pairs_from_proto(given)),
)
