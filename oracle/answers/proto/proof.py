"""Polynomials and witnesses to and from protobuf. Reading checks their form; `verify` checks their truth."""

from typing import Any

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.proto.fields import field, optional
from oracle.answers.proto.numbers import READABLE, integer_to_proto, integers_from_proto, integers_to_proto
from oracle.answers.schema import Scope
from oracle.answers.validate import FieldError
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.concepts.space import Space
from oracle.concepts.terms import Terms
from oracle.v1 import answer_pb2 as pb

_SPELT_TERMS = 64


def terms_to_proto(terms: Terms, space: Space, packed: bool) -> dict[str, Any]:
    """The fields that hold the terms, in a polynomial and in a classifier alike."""
    if (packed or len(terms) > READABLE) and space.listable and terms.fit_cube(len(space.variables)):
        return {"term_masks": integers_to_proto(terms.masks(), packed=True)}
    return {"terms": [pb.Term(factors=term) for term in terms]}


def terms_from_proto(message: pb.Polynomial | pb.LogLinear, space: Space) -> Terms:
    if not message.HasField("term_masks"):
        return Terms(tuple(term.factors) for term in message.terms)
    if message.terms or not space.listable:
        cause = f"stands in place of terms, and only for up to {TRUTH_TABLE_VARIABLES} Boolean variables"
        raise FieldError(cause, "term_masks")
    masks = field(message, "term_masks", integers_from_proto).ravel()
    if (masks >> len(space.variables)).any():
        raise FieldError(f"each must be from 0 to 2^{len(space.variables)} - 1", "term_masks")
    return Terms.from_masks(masks)


def polynomial_to_proto(polynomial: Polynomial, scope: Scope, packed: bool) -> pb.Polynomial:
    return pb.Polynomial(
        text=None if packed else _spelt(polynomial, scope.space),
        weights=integers_to_proto(polynomial.weights, packed),
        method=polynomial.method,
        **terms_to_proto(polynomial.terms, scope.space, packed),
    )


def _spelt(polynomial: Polynomial, space: Space) -> str | None:
    if polynomial.weights.ndim != 1 or len(polynomial.terms) > _SPELT_TERMS:
        return None
    text = ""
    for term, weight in polynomial.items():
        factors = [integer_to_proto(abs(weight))] if abs(weight) != 1 or not term else []
        factors += [space.describe(term)] if term else []
        text += (" - " if weight < 0 else " + ") + "·".join(factors)
    return "-" * text.startswith(" -") + text[3:]


def polynomial_from_proto(message: pb.Polynomial, scope: Scope) -> Polynomial:
    terms, weights = terms_from_proto(message, scope.space), field(message, "weights", integers_from_proto)
    if weights.ndim > 2 or weights.shape[-1] != len(terms):
        raise FieldError(f"expected one for each of the {len(terms):,} terms", "weights")
    return Polynomial(terms, weights, message.method or None)


def witness_to_proto(witness: Witness, _: Scope, packed: bool) -> pb.Witness:
    return pb.Witness(
        degree=witness.degree,
        points=integers_to_proto(np.asarray(witness.points), packed),
        weights=integers_to_proto(witness.weights, packed),
        rivals=None if witness.rivals is None else integers_to_proto(witness.rivals, packed),
        method=witness.method,
    )


def witness_from_proto(message: pb.Witness, _: Scope) -> Witness:
    points = field(message, "points", integers_from_proto)
    weights = field(message, "weights", integers_from_proto, len(points)).ravel()
    rivals = optional(message, "rivals", integers_from_proto, len(points))
    rivals = None if rivals is None else rivals.ravel()
    return Witness(optional(message, "degree", int), points, weights, rivals, message.method or None)
