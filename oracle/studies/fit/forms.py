"""A fit as one line of JSON and as protobuf, and back. docs/fit.md describes the JSON."""

from dataclasses import replace
from functools import partial

from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.json.answer import FORMAT, parse_result
from oracle.answers.json.classifier import read_classifier, write_classifier
from oracle.answers.json.records import read_record, register, write_changed, write_record
from oracle.answers.json.space import read_space, write_space
from oracle.answers.json.values import Field, json_line
from oracle.answers.proto.classifier import classifier_from_proto, classifier_to_proto
from oracle.answers.proto.fields import field, if_any, optional
from oracle.answers.proto.records import record_from_proto, record_to_proto
from oracle.answers.proto.space import space_from_proto, space_to_proto
from oracle.answers.schema import Scope
from oracle.answers.validate import require_field
from oracle.concepts.space import Space
from oracle.studies.fit.model import Factor
from oracle.studies.fit.result import Fit
from oracle.v1 import fit_pb2 as pb

_FIRST = (
    "format",
    "name",
    "status",
    "proved",
    "order",
    "interactions",
    "curved",
    "held_out",
    "variables",
    "columns",
)


def fit_to_json(found: Fit) -> str:
    """Return a fit as one line of JSON, without a line end. `oracle predict` and `Classify` read that line."""
    data = write_record(found, Scope(found.space, found.classes), _FIRST)
    if found.model is not None:
        named = zip(found.model.names(found.space), data["model"]["terms"], strict=True)
        data["model"]["terms"] = [{"term": name} | term for name, term in named]
    data |= data.pop("space") | {
        "format": FORMAT,
        "status": found.status,
        "proved": False,
        "variables": found.space.variables,
    }
    return json_line(data)


def fit_from_json(line: str | bytes) -> Fit:
    """Return the fit that a line of JSON holds.

    Raises:
        InputError: naming the first field that is malformed or contradicts another.
    """
    given = parse_result(line)
    space, classes = read_space(given), given["classes"].texts()
    classifier = given.optional("classifier", partial(read_classifier, space))
    found = read_record(Fit, given, Scope(space, classes), space=space, classes=classes, classifier=None)
    given.agrees("status", Field.text, found.status, "the model")
    return given.passing(_with_classifier, found, classifier)


def is_fit(line: Field) -> bool:
    """Whether a parsed line holds a fit, and not an answer."""
    return isinstance(line.value, dict) and line.value.get("proved") is False


def fit_to_proto(found: Fit, packed: bool) -> pb.Fit:
    """Return a fit's message. `packed` says whether to pack its arrays."""
    return pb.Fit(
        space=space_to_proto(found.space),
        classifier=if_any(found.classifier, classifier_to_proto, found.space, found.classes, packed),
        **record_to_proto(found, Scope(found.space, found.classes), packed, skip=("space", "classifier")),
    )


def fit_from_proto(message: pb.Fit) -> Fit:
    """Return the fit that a message holds."""
    space, classes = field(message, "space", space_from_proto), tuple(message.classes)
    found = record_from_proto(Fit, message, Scope(space, classes), space=space, classifier=None)
    return _with_classifier(found, optional(message, "classifier", classifier_from_proto, space, classes))


def _with_classifier(found: Fit, classifier: object) -> Fit:
    require_field(found.space.tabular, "must be those of a table", "columns")
    require_field(
        classifier is None or isinstance(classifier, LogLinearClassifier), "must be log-linear", "classifier"
    )
    return replace(found, classifier=classifier) if isinstance(classifier, LogLinearClassifier) else found


register(Space, lambda space, _: write_space(space))
register(LogLinearClassifier, lambda classifier, _: write_classifier(classifier))
register(Factor, write_changed, partial(read_record, Factor))
