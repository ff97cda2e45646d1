"""What is asked of `explain`, and what it finds, to and from protobuf."""

from collections.abc import Iterable

from oracle.answer.explanation import (
    Dependence,
    Explanation,
    ModelSize,
    Omission,
    Part,
    Region,
    Step,
    Trend,
    Unateness,
)
from oracle.answer.question import Model, Options, Question
from oracle.errors import InputError
from oracle.v1 import explanation_pb2 as pb
from oracle.v1 import question_pb2
from oracle.wire.proto.answer import (
    answer_from_proto,
    answer_to_proto,
    objective_from_proto,
    objective_to_proto,
)
from oracle.wire.proto.fields import (
    FieldError,
    choice_from_proto,
    choice_to_proto,
    field,
    if_any,
    optional,
    repeated,
    required_choice,
)
from oracle.wire.proto.numbers import (
    integer_from_proto,
    integer_to_proto,
    integers_from_proto,
    list_to_proto,
    pairs_from_proto,
)
from oracle.wire.proto.question import limits_to_proto, with_limits
from oracle.wire.proto.space import group_from_proto, group_to_proto


def explain_options_to_proto(options: Options) -> pb.ExplainOptions:
    return pb.ExplainOptions(model=choice_to_proto(options.question.model), **limits_to_proto(options))


def explain_options_from_proto(message: pb.ExplainOptions) -> Options:
    model = field(message, "model", choice_from_proto, question_pb2.Model, Model)
    return with_limits(message, Options(Question(model=model or Model.POLYNOMIAL)))


def explanation_to_proto(found: Explanation, packed: bool) -> pb.Explanation:
    return pb.Explanation(
        answer=answer_to_proto(found.answer, packed),
        irrelevant=if_any(found.irrelevant, _indices_to_proto),
        interchangeable=if_any(
            found.interchangeable, lambda groups: pb.Groups(values=map(group_to_proto, groups))
        ),
        unateness=if_any(found.unateness, _trends_to_proto, packed),
        unate=found.unate,
        unate_formula=found.unate_formula,
        general=if_any(found.general, _indices_to_proto),
        regions=(_region_to_proto(region, packed) for region in found.regions),
        unlabelled=if_any(found.unlabelled, integer_to_proto),
        dependences=(
            pb.Dependence(first=pair.columns[0], second=pair.columns[1], bits=pair.bits, chance=pair.chance)
            for pair in found.dependences
        ),
        model_sizes=(
            pb.ModelSize(model=size.model, order=size.order, parameters=integer_to_proto(size.parameters))
            for size in found.model_sizes
        ),
        errors=map(objective_to_proto, found.errors),
        left_out=(pb.Omission(part=choice_to_proto(gap.part), reason=gap.reason) for gap in found.left_out),
    )


def explanation_from_proto(message: pb.Explanation) -> Explanation:
    answer = field(message, "answer", answer_from_proto)
    n = len(answer.variables)
    if len(message.regions) not in (0, len(answer.classes)):
        raise FieldError("expected one for each class", "regions")
    return Explanation(
        answer=answer,
        irrelevant=optional(message, "irrelevant", lambda given: _variables(given.values, n)),
        interchangeable=optional(message, "interchangeable", repeated, "values", group_from_proto, n),
        unateness=optional(message, "unateness", _trends, n),
        unate=optional(message, "unate", bool),
        unate_formula=optional(message, "unate_formula", str),
        general=optional(message, "general", lambda given: _variables(given.values, n)),
        regions=repeated(message, "regions", _region),
        unlabelled=optional(message, "unlabelled", integer_from_proto),
        dependences=repeated(message, "dependences", _dependence, n),
        model_sizes=repeated(message, "model_sizes", _model_size),
        errors=repeated(message, "errors", objective_from_proto),
        left_out=repeated(message, "left_out", _omission),
    )


def _indices_to_proto(variables: Iterable[int]) -> pb.Indices:
    return pb.Indices(values=variables)


def _variables(given: Iterable[int], n: int) -> tuple[int, ...]:
    if max(indices := tuple(given), default=-1) >= n:
        raise InputError(f"expected indices below {n:,}")
    return indices


def _trends_to_proto(entries: Iterable[Unateness], packed: bool) -> pb.Trends:
    trends = pb.Trends()
    for entry in entries:
        steps = [(step.negative, step.positive) for step in entry.counterexample]
        counterexample = if_any(steps or None, list_to_proto, packed)
        trends.values.add(trend=choice_to_proto(entry.trend), counterexample=counterexample, order=entry.order)
    return trends


def _trends(message: pb.Trends, n: int) -> tuple[Unateness, ...]:
    if len(message.values) != n:
        raise FieldError(f"expected one for each of the {n:,} variables", "values")
    return repeated(message, "values", _unateness)


def _unateness(message: pb.Unateness) -> Unateness:
    steps = tuple(Step(*pair) for pair in field(message, "counterexample", pairs_from_proto))
    return Unateness(field(message, "trend", required_choice, pb.Trend, Trend), steps, tuple(message.order))


def _region_to_proto(region: Region, packed: bool) -> pb.Region:
    return pb.Region(
        size=if_any(region.size, integer_to_proto),
        components=if_any(region.components, integer_to_proto),
        geodetic=region.geodetic,
        detour=if_any(region.detour, list_to_proto, packed),
    )


def _region(message: pb.Region) -> Region:
    return Region(
        optional(message, "size", integer_from_proto),
        optional(message, "components", integer_from_proto),
        optional(message, "geodetic", bool),
        optional(message, "detour", lambda pair: tuple(integers_from_proto(pair, 2).ravel().tolist())),
    )


def _dependence(message: pb.Dependence, n: int) -> Dependence:
    first, second = _variables((message.first, message.second), n)
    return Dependence((first, second), message.bits, message.chance)


def _model_size(message: pb.ModelSize) -> ModelSize:
    return ModelSize(
        message.model, optional(message, "order", int), field(message, "parameters", integer_from_proto)
    )


def _omission(message: pb.Omission) -> Omission:
    return Omission(field(message, "part", required_choice, pb.Part, Part), message.reason)
