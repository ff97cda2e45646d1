"""Classifiers to and from protobuf. One shares its answer's space and classes unless it names its own."""

from google.protobuf.message import Message

from oracle.answers import validate
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.answers.classifiers.mixed import MixedNaiveBayes
from oracle.answers.classifiers.numbers import Reals
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proto.fields import field, if_any, optional, repeated
from oracle.answers.proto.numbers import decimal_from_proto, reals_from_proto, reals_to_proto
from oracle.answers.proto.proof import terms_from_proto, terms_to_proto
from oracle.answers.proto.space import space_from_proto, space_to_proto
from oracle.answers.validate import FieldError
from oracle.base.errors import InputError
from oracle.concepts.space import Classes, Space
from oracle.v1 import answer_pb2 as pb


def classifier_to_proto(
    model: LogLinearClassifier | GaussianClassifier, space: Space, classes: Classes, packed: bool
) -> pb.Classifier:
    return pb.Classifier(
        log_priors=reals_to_proto(model.log_priors, packed),
        log_linear=_log_linear_to_proto(model, packed) if isinstance(model, LogLinearClassifier) else None,
        gaussian=_gaussian_to_proto(model, packed) if isinstance(model, GaussianClassifier) else None,
        space=None if model.space == space else space_to_proto(model.space),
        classes=None if model.classes == classes else map(str, model.classes),
    )


def _log_linear_to_proto(model: LogLinearClassifier, packed: bool) -> pb.LogLinear:
    return pb.LogLinear(
        parameters=reals_to_proto(model.parameters, packed),
        tables=(table_to_proto(table, packed) for table in model.tables),
        **terms_to_proto(model.terms, model.space, packed),
    )


def table_to_proto(table: ProbabilityTable, packed: bool) -> pb.ProbabilityTable:
    return pb.ProbabilityTable(
        parent=table.parent, log_probabilities=reals_to_proto(table.log_probabilities, packed)
    )


def _gaussian_to_proto(model: GaussianClassifier, packed: bool) -> pb.Gaussian:
    return pb.Gaussian(
        means=reals_to_proto(model.means, packed),
        covariances=reals_to_proto(model.covariances, packed),
        scale=None if model.scale == 1 else model.scale,
        floor=model.floor,
    )


def classifier_from_proto(
    message: pb.Classifier, space: Space, classes: Classes
) -> LogLinearClassifier | GaussianClassifier:
    space, classes = optional(message, "space", space_from_proto) or space, tuple(message.classes) or classes
    log_priors = _shaped(message, "log_priors", len(classes))
    if message.HasField("log_linear"):
        return field(message, "log_linear", _log_linear, space, classes, log_priors)
    if message.HasField("gaussian"):
        return field(message, "gaussian", _gaussian, space, classes, log_priors)
    raise InputError("give log_linear or gaussian")


def _log_linear(
    message: pb.LogLinear, space: Space, classes: Classes, log_priors: Reals
) -> LogLinearClassifier:
    terms = terms_from_proto(message, space)
    parameters = _shaped(message, "parameters", len(classes), len(terms))
    return LogLinearClassifier(
        space, classes, log_priors, terms, parameters, repeated(message, "tables", _table)
    )


def _table(message: pb.ProbabilityTable) -> ProbabilityTable:
    return ProbabilityTable(
        optional(message, "parent", int), field(message, "log_probabilities", reals_from_proto, 3)
    )


def _gaussian(message: pb.Gaussian, space: Space, classes: Classes, log_priors: Reals) -> GaussianClassifier:
    k, d = len(classes), len(space.variables)
    means, covariances = _shaped(message, "means", k, d), _shaped(message, "covariances", k, d, d)
    scale = validate.gaussian_scale(message.scale if message.HasField("scale") else 1.0)
    floor = validate.posterior_floor(message.floor)
    return GaussianClassifier(space, classes, log_priors, means, covariances, scale, floor)


def posterior_to_proto(posterior: PosteriorClassifier, packed: bool) -> pb.Posterior:
    return pb.Posterior(
        scale=str(posterior.scale),
        floor=posterior.floor,
        naive_bayes=if_any(posterior.naive_bayes, _mixed_to_proto, packed),
    )


def _mixed_to_proto(model: MixedNaiveBayes, packed: bool) -> pb.MixedNaiveBayes:
    return pb.MixedNaiveBayes(
        log_priors=reals_to_proto(model.log_priors, packed),
        log_probabilities=reals_to_proto(model.log_probabilities, packed),
        means=reals_to_proto(model.means, packed),
        variances=reals_to_proto(model.variances, packed),
    )


def posterior_from_proto(
    message: pb.Posterior, space: Space, classes: Classes, polynomial: Polynomial
) -> PosteriorClassifier:
    scale = validate.posterior_scale(field(message, "scale", decimal_from_proto))
    return PosteriorClassifier(
        space,
        classes,
        polynomial,
        scale,
        optional(message, "naive_bayes", _mixed, space, classes),
        validate.posterior_floor(message.floor),
    )


def _mixed(message: pb.MixedNaiveBayes, space: Space, classes: Classes) -> MixedNaiveBayes:
    validate.table_only(space)
    k, d = len(classes), len(space.numeric_axes)
    return MixedNaiveBayes(
        space,
        classes,
        _shaped(message, "log_priors", k),
        _shaped(message, "log_probabilities", k, sum(space.sizes)),
        _shaped(message, "means", k, d),
        _shaped(message, "variances", d),
    )


def _shaped(message: Message, name: str, *shape: int) -> Reals:
    values = field(message, name, reals_from_proto, len(shape))
    if values.shape != shape:
        raise FieldError(f"expected the shape {list(shape)}, not {list(values.shape)}", name)
    return values
