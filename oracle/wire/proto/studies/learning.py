"""What is asked of `learn`, and what it reports, to and from protobuf."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from oracle.answer.learning import Convergence, DataKind, Fitted, Learning, LearnOptions, Mistakes, as_smoothing
from oracle.classifier.fitted import FittedLogLinear, Margin
from oracle.classifier.fitted_gaussian import FittedGaussian, part_of
from oracle.classifier.fitted_naive import FittedNaiveBayes
from oracle.classifier.gaussian import GaussianClassifier
from oracle.concept.space import Classes, Space
from oracle.v1 import learning_pb2 as pb
from oracle.wire.proto.answer import answer_from_proto, answer_to_proto
from oracle.wire.proto.classifier import classifier_from_proto, classifier_to_proto, table_to_proto
from oracle.wire.proto.fields import (
    FieldError,
    choice_from_proto,
    choice_to_proto,
    field,
    if_any,
    optional,
    repeated,
)
from oracle.wire.proto.numbers import (
    integer_from_proto,
    integer_to_proto,
    integers_from_proto,
    integers_to_proto,
    list_from_proto,
    list_to_proto,
)
from oracle.wire.proto.question import limits_to_proto, with_limits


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
    return pb.Learning(
        constructed=answer_to_proto(learning.constructed, packed),
        order=learning.order,
        smoothing=str(learning.smoothing),
        kind=choice_to_proto(learning.kind),
        rows=if_any(learning.rows, integer_to_proto),
        fitted=if_any(learning.fitted, _fitted_to_proto, packed),
        bayesian=if_any(learning.bayesian, _mistakes_to_proto, packed),
        classical=if_any(learning.classical, _mistakes_to_proto, packed),
        convergence=if_any(learning.convergence, _convergence_to_proto),
        reason=learning.reason,
        notes=learning.notes,
    )


def learning_from_proto(message: pb.Learning) -> Learning:
    constructed = field(message, "constructed", answer_from_proto)
    space, smoothing = (
        Space(constructed.variables, constructed.space.columns),
        field(message, "smoothing", as_smoothing),
    )
    return Learning(
        constructed,
        message.order,
        smoothing,
        kind=field(message, "kind", choice_from_proto, pb.DataKind, DataKind),
        rows=optional(message, "rows", integer_from_proto),
        fitted=optional(message, "fitted", _fitted, space, constructed.classes, smoothing),
        bayesian=optional(message, "bayesian", _mistakes),
        classical=optional(message, "classical", _mistakes),
        convergence=optional(message, "convergence", lambda c: Convergence(c.converged, c.iterations, c.gap)),
        reason=optional(message, "reason", str),
        notes=tuple(message.notes),
    )


def _convergence_to_proto(report: Convergence) -> pb.Convergence:
    return pb.Convergence(converged=report.converged, iterations=report.iterations, gap=report.gap)


def _mistakes_to_proto(mistakes: Mistakes, packed: bool) -> pb.Mistakes:
    return pb.Mistakes(
        errors=integer_to_proto(mistakes.errors),
        ties=integer_to_proto(mistakes.ties),
        first_wrong=list_to_proto(mistakes.first_wrong, packed),
    )


def _mistakes(message: pb.Mistakes) -> Mistakes:
    errors, ties = (field(message, name, integer_from_proto) for name in ("errors", "ties"))
    return Mistakes(errors, ties, field(message, "first_wrong", list_from_proto))


def _fitted_to_proto(model: Fitted, packed: bool) -> pb.Fitted:
    if isinstance(model, FittedNaiveBayes):
        return pb.Fitted(naive_bayes=_naive_bayes_to_proto(model, packed))
    shared = Space(model.space.variables, model.space.columns), model.classes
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
    margins = repeated(message, "margins", _margin, model.space, len(classes))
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
    if (totals < 0).any() or not totals.any():
        raise FieldError("expected numbers of rows, not all 0", "class_counts")
    counts = repeated(message, "counts", integers_from_proto)
    shaped = [table.shape for table in counts] == [(len(classes), size) for size in space.sizes]
    if not shaped or any((table < 0).any() or (table.sum(axis=1) != totals).any() for table in counts):
        raise FieldError("must split each class's rows among each variable's values", "counts")
    return FittedNaiveBayes(space, classes, totals, counts, smoothing)


def _margin(message: pb.Margin, space: Space, classes: int) -> Margin:
    axes = tuple(message.axes)
    if not axes or len(set(axes)) < len(axes) or max(axes) >= len(space.sizes):
        raise FieldError("expected one or more distinct axes", "axes")
    shape = (classes, *(space.sizes[axis] for axis in axes))
    if len(message.seen) != math.prod(shape):
        raise FieldError(f"expected {math.prod(shape):,} entries", "seen")
    return Margin(axes, np.array(message.seen, bool).reshape(shape))
