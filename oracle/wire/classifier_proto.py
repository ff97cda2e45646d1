"""Classifiers to and from protobuf. One shares its answer's space and classes unless it names its own."""

from oracle.classifier.base import Classes
from oracle.classifier.gaussian import GaussianClassifier
from oracle.classifier.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.classifier.numbers import Reals
from oracle.concept.space import Space
from oracle.errors import InputError
from oracle.v1 import answer_pb2 as pb
from oracle.wire.fields_proto import FieldError, field, optional, repeated
from oracle.wire.numbers_proto import reals_from_proto, reals_to_proto
from oracle.wire.proof_proto import terms_from_proto, terms_to_proto
from oracle.wire.space_proto import space_from_proto, space_to_proto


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
        means=reals_to_proto(model.means, packed), covariances=reals_to_proto(model.covariances, packed)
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
    return GaussianClassifier(space, classes, log_priors, means, covariances)


def _shaped(message: pb.Classifier | pb.LogLinear | pb.Gaussian, name: str, *shape: int) -> Reals:
    values = field(message, name, reals_from_proto, len(shape))
    if values.shape != shape:
        raise FieldError(f"expected the shape {list(shape)}, not {list(values.shape)}", name)
    return values
