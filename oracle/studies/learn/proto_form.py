"""What is asked of `learn`, and what it reports, to and from protobuf."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.proto.answer import answer_from_proto
from oracle.answers.proto.classifier import classifier_from_proto, classifier_to_proto, table_to_proto
from oracle.answers.proto.fields import field, if_any, optional, repeated
from oracle.answers.proto.numbers import integers_from_proto, integers_to_proto, list_from_proto, list_to_proto
from oracle.answers.proto.question import limits_to_proto, with_limits
from oracle.answers.proto.records import record_from_proto, record_to_proto
from oracle.answers.schema import Scope
from oracle.answers.validate import FieldError
from oracle.concepts.space import Classes, Space
from oracle.studies.learn.fitted import (
    FittedGaussian,
    FittedLogLinear,
    FittedNaiveBayes,
    Margin,
    margin_shape,
    naive_bayes_counts,
    part_of,
)
from oracle.studies.learn.result import Fitted, Learning, LearnOptions, as_smoothing
from oracle.v1 import learning_pb2 as pb


def learn_options_to_proto(options: LearnOptions) -> pb.LearnOptions:
    counts = options.counts
    return pb.LearnOptions(
        order=options.order,
        smoothing=str(options.smoothing),
        counts_column=counts if isinstance(counts, str) else None,
        row_counts=list_to_proto(counts, packed=True) if isinstance(counts, tuple) else None,
        **limits_to_proto(options),
    )


def learn_options_from_proto(message: pb.LearnOptions) -> LearnOptions:
    by_name = message.HasField("counts_column")
    plain = LearnOptions(
        counts=message.counts_column if by_name else optional(message, "row_counts", list_from_proto)
    )
    smoothed = field(message, "smoothing", lambda text: replace(plain, smoothing=as_smoothing(text or 0)))
    ordered = optional(message, "order", lambda order: replace(smoothed, order=order))
    return with_limits(message, ordered or smoothed)


def learning_to_proto(learning: Learning, packed: bool) -> pb.Learning:
    scope = Scope(learning.constructed.space, learning.constructed.classes)
    return pb.Learning(
        smoothing=str(learning.smoothing),
        fitted=if_any(learning.fitted, _fitted_to_proto, packed),
        **record_to_proto(learning, scope, packed, skip=("smoothing", "fitted")),
    )


def learning_from_proto(message: pb.Learning) -> Learning:
    answer = field(message, "constructed", answer_from_proto)
    smoothing = field(message, "smoothing", as_smoothing)
    scope = Scope(answer.space.ungrouped, answer.classes)
    fitted = optional(message, "fitted", _fitted, scope.space, scope.classes, smoothing)
    return record_from_proto(Learning, message, scope, constructed=answer, smoothing=smoothing, fitted=fitted)


def _fitted_to_proto(model: Fitted, packed: bool) -> pb.Fitted:
    if isinstance(model, FittedNaiveBayes):
        return pb.Fitted(naive_bayes=_naive_bayes_to_proto(model, packed))
    shared = model.space.ungrouped, model.classes
    if isinstance(model, FittedGaussian):
        return pb.Fitted(
            naive_bayes=_naive_bayes_to_proto(model.categorical, packed),
            classifier=classifier_to_proto(model.numeric, *shared, packed),
        )
    margins = (pb.Margin(axes=margin.axes, seen=margin.seen.ravel().tolist()) for margin in model.margins)
    return pb.Fitted(classifier=classifier_to_proto(model, *shared, packed), margins=margins)


def _fitted(message: pb.Fitted, space: Space, classes: Classes, smoothing: Fraction) -> Fitted:
    model = optional(message, "classifier", classifier_from_proto, space, classes)
    if model is None:
        return field(message, "naive_bayes", _naive_bayes, space, classes, smoothing)
    if isinstance(model, GaussianClassifier):
        levels = field(
            message, "naive_bayes", _naive_bayes, part_of(space, numeric=False)[0], classes, smoothing
        )
        return FittedGaussian(space, classes, levels.log_priors, model, levels)
    margins = repeated(message, "margins", _margin, Scope(model.space, classes))
    return FittedLogLinear(model.space, classes, model.log_priors, model.terms, model.parameters, (), margins)


def _naive_bayes_to_proto(model: FittedNaiveBayes, packed: bool) -> pb.NaiveBayes:
    return pb.NaiveBayes(
        class_counts=integers_to_proto(model.class_counts, packed),
        counts=(integers_to_proto(table, packed) for table in model.counts),
        tables=(table_to_proto(table, packed) for table in model.tables),
    )


def _naive_bayes(
    message: pb.NaiveBayes, space: Space, classes: Classes, smoothing: Fraction
) -> FittedNaiveBayes:
    totals = field(message, "class_counts", integers_from_proto, len(classes)).ravel()
    counts = naive_bayes_counts(space, totals, repeated(message, "counts", integers_from_proto))
    return FittedNaiveBayes(space, classes, totals, counts, smoothing)


def _margin(message: pb.Margin, scope: Scope) -> Margin:
    axes = tuple(message.axes)
    shape = margin_shape(axes, scope)
    if len(message.seen) != math.prod(shape):
        raise FieldError(f"expected {math.prod(shape):,} entries", "seen")
    return Margin(axes, np.array(message.seen, bool).reshape(shape))
