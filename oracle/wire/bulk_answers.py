"""Answers to and from bytes, for batches in which converting could cost more than solving.

The answers for small truth tables differ in little but their arrays. So the rest is converted once and
remembered, and the arrays are copied as they are. Any other answer takes the general conversion.
"""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import lru_cache
from operator import attrgetter

import numpy as np

from oracle.answer.answer import Answer
from oracle.classifier.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.concept.integers import Floats, Ints
from oracle.concept.terms import Terms
from oracle.concept.variants import variants
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.v1 import answer_pb2 as pb
from oracle.v1 import numbers_pb2
from oracle.wire.answer_proto import answer_from_proto, answer_to_proto
from oracle.wire.fields_proto import parsed

_MOST_VARIABLES = 10
_SHORT_ANSWER, _SHORT_HEAD = 200, 1000
_PARTS = ("polynomial", "witness", "classifier")
_INDEX, _WEIGHT, _REAL = np.dtype("<i2"), np.dtype("<i8"), np.dtype("<f8")
_KINDS: tuple[np.dtype[np.signedinteger], ...] = (_INDEX, _WEIGHT, _INDEX, _WEIGHT)
_head_of = attrgetter(*(field.name for field in fields(Answer) if field.name not in _PARTS))


class AnswerWriter:
    """Keeps a message for each kind of answer, and changes only its arrays."""

    def __init__(self, packed: bool) -> None:
        self._packed = packed
        self._forms: dict[object, _Form] = {}

    def write(self, answer: Answer) -> bytes:
        bare = answer.polynomial is None and answer.witness is None and answer.classifier is None
        if not (bare or (self._packed and _is_small(answer))):
            return answer_to_proto(answer, self._packed).SerializeToString()
        head, key = _head_of(answer), (answer.bounds, bare, answer.classifier is None)
        if (form := self._forms.get(key)) is None or form.head != head:
            form = self._forms[key] = _Form(head, answer_to_proto(answer, self._packed))
        return form.first if bare else form.filled(answer)


def _is_small(answer: Answer) -> bool:
    """Whether it has both proofs, on few Boolean variables, and all its numbers fit a machine's words."""
    polynomial, witness, model, space = answer.polynomial, answer.witness, answer.classifier, answer.space
    if polynomial is None or witness is None or not space.boolean or len(space.variables) > _MOST_VARIABLES:
        return False
    plain = (
        polynomial.weights.dtype == witness.weights.dtype == _WEIGHT and witness.degree == answer.bounds[0] - 1
    )
    return plain and (
        model is None
        or (isinstance(model, LogLinearClassifier) and model.parameters.dtype == _REAL and model.space == space)
    )


class _Form:
    def __init__(self, head: object, message: pb.Answer) -> None:
        self.head, self._message, self.first = head, message, message.SerializeToString()
        polynomial, witness, model = message.polynomial, message.witness, message.classifier
        self._integers = polynomial.term_masks, polynomial.weights, witness.points, witness.weights
        self._priors, self._model = model.log_priors, model.log_linear

    def filled(self, answer: Answer) -> bytes:
        polynomial, witness, model = answer.polynomial, answer.witness, answer.classifier
        assert polynomial is not None and witness is not None
        arrays = polynomial.terms.masks(), polynomial.weights, witness.points, witness.weights
        for slot, values, kind in zip(self._integers, arrays, _KINDS, strict=True):
            slot.packed, slot.width = values.astype(kind, copy=False).tobytes(), kind.itemsize
        if isinstance(model, LogLinearClassifier):
            self._priors.packed = model.log_priors.astype(_REAL, copy=False).tobytes()
            masks, parameters = self._model.term_masks, self._model.parameters
            masks.packed, masks.width = model.terms.masks().astype(_INDEX).tobytes(), _INDEX.itemsize
            parameters.packed, parameters.shape[1] = model.parameters.tobytes(), len(model.terms)
            self._model.ClearField("tables")
            for table in model.tables:
                logs = table.log_probabilities
                reals = self._model.tables.add(parent=table.parent).log_probabilities
                reals.packed, reals.shape[:] = logs.astype(_REAL, copy=False).tobytes(), logs.shape
        return self._message.SerializeToString()


def read_answer(data: bytes, name: str) -> Answer:
    """The answer, under the name that the caller kept. The bytes may come from anyone."""
    if len(data) < _SHORT_ANSWER and (known := _bare(data)) is not None:
        return known[1](name, None, None, None)
    try:
        return _read_small(parsed(pb.Answer, data), name)
    except ValueError:  # it is of another kind, or has a fault that the general conversion will name
        return replace(answer_from_proto(parsed(pb.Answer, data)), name=name)


@lru_cache(maxsize=256)
def _bare(data: bytes) -> tuple[Answer, Callable[..., Answer]] | None:
    """Arrays can be changed, so answers must not share them."""
    message = parsed(pb.Answer, data)
    if message.obstructions or any(map(message.HasField, (*_PARTS, "sign_polynomial"))):
        return None
    return (answer := answer_from_proto(message)), variants(answer, "name", *_PARTS)


def _read_small(message: pb.Answer, name: str) -> Answer:
    """The inverse of `_Form.filled`. Raises `ValueError` for anything else."""
    polynomial, witness = message.polynomial, message.witness
    classifier = message.classifier if message.HasField("classifier") else None
    for part in _PARTS:
        message.ClearField(part)
    head = message.SerializeToString()
    if len(head) > _SHORT_HEAD or (known := _bare(head)) is None or not known[0].space.boolean:
        raise ValueError
    blank, complete = known
    terms, weights = _terms(polynomial.term_masks, blank), _integers(polynomial.weights, _WEIGHT)
    points, masses = _integers(witness.points, _INDEX), _integers(witness.weights, _WEIGHT)
    if len(weights) != len(terms) or len(points) != len(masses) or not witness.HasField("degree"):
        raise ValueError
    model = None if classifier is None else _classifier(classifier, blank)
    return complete(name, Polynomial(terms, weights), Witness(witness.degree, points, masses), model)


def _classifier(message: pb.Classifier, blank: Answer) -> LogLinearClassifier:
    if message.HasField("space") or message.classes:
        raise ValueError
    model, classes = message.log_linear, len(blank.classes)
    terms = _terms(model.term_masks, blank)
    tables = tuple(
        ProbabilityTable(
            table.parent if table.HasField("parent") else None, _reals(table.log_probabilities, classes, -1, 2)
        )
        for table in model.tables
    )
    priors, parameters = _reals(message.log_priors, classes), _reals(model.parameters, classes, len(terms))
    return LogLinearClassifier(blank.space, blank.classes, priors, terms, parameters, tables)


def _terms(message: numbers_pb2.Integers, blank: Answer) -> Terms:
    masks = _integers(message, _INDEX)
    if (n := len(blank.variables)) > _MOST_VARIABLES or int(np.bitwise_or.reduce(masks)) >> n:
        raise ValueError
    return Terms.from_masks(masks)


def _integers(message: numbers_pb2.Integers, kind: np.dtype[np.signedinteger]) -> Ints:
    if message.width != kind.itemsize or not (data := message.packed):
        raise ValueError
    return np.frombuffer(data, kind).astype(np.int64)


def _reals(message: numbers_pb2.Reals, *shape: int) -> Floats:
    if not (data := message.packed):
        raise ValueError
    return np.frombuffer(data, _REAL).astype(np.float64).reshape(shape)
