"""Polynomials and witnesses to and from JSON."""

from typing import Any

import numpy as np

from oracle.answers.json.records import register
from oracle.answers.json.space import read_points, read_terms, write_points, write_terms
from oracle.answers.json.values import Field
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.schema import Scope
from oracle.base.arithmetic.integers import integers
from oracle.concepts.space import Space


def write_polynomial(polynomial: Polynomial, scope: Scope) -> dict[str, Any]:
    data = {"terms": write_terms(scope.space, polynomial.terms), "weights": polynomial.weights.tolist()}
    if polynomial.method is not None:
        data["method"] = polynomial.method
    return data


def read_polynomial(field: Field, scope: Scope) -> Polynomial:
    terms, method = read_terms(scope.space, field["terms"]), field.optional("method", Field.text)
    if len(scope.classes) <= 2:
        return Polynomial(terms, field["weights"].integers(len(terms)), method)
    rows = [row.integers(len(terms)) for row in field["weights"].entries(len(scope.classes))]
    return Polynomial(terms, integers(np.stack(rows)), method)


def write_witness(witness: Witness, scope: Scope) -> dict[str, Any]:
    data = {
        "degree": witness.degree,
        _points_key(scope.space): write_points(scope.space, witness.points),
        "weights": witness.weights.tolist(),
    }
    if witness.rivals is not None:
        data["rivals"] = [scope.classes[rival] for rival in witness.rivals.tolist()]
    if witness.method is not None:
        data["method"] = witness.method
    return data


def read_witness(field: Field, scope: Scope) -> Witness:
    points, classes = read_points(scope.space, field[_points_key(scope.space)]), scope.classes
    rivals = None
    if "rivals" in field:
        rivals = integers(
            classes.index(rival.value) if rival.value in classes else rival.expected("one of the classes")
            for rival in field["rivals"].entries(len(points))
        )
    degree, weights = field.optional("degree", Field.index), field["weights"].integers(len(points))
    return Witness(degree, points, weights, rivals, field.optional("method", Field.text))


def _points_key(space: Space) -> str:
    return "lines" if space.tabular else "points"


register(Polynomial, write_polynomial, read_polynomial)
register(Witness, write_witness, read_witness)
