"""What `learn` reports, as one line of JSON, and back. docs/learning.md describes the format."""

import math
import re
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from oracle.answers.answer import Status
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.json.answer import FORMAT, parse_result, read_nested_answer
from oracle.answers.json.classifier import read_classifier, write_classifier
from oracle.answers.json.records import read_record, register, write_record
from oracle.answers.json.space import read_space, write_space
from oracle.answers.json.values import Field, json_line
from oracle.answers.schema import Scope
from oracle.base.arithmetic.integers import integers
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
from oracle.studies.learn.result import Fitted, Learning

_FRACTION = re.compile(r"[0-9]{1,2000}(/[1-9][0-9]{0,2000})?")
_FIRST = (
    *("format", "name", "variables", "status", "order", "smoothing", "kind", "rows"),
    *("bayesian", "classical", "convergence", "fitted"),
)


def learning_to_json(learning: Learning) -> str:
    """One line, without a line end. What a limit kept from being reached is null."""
    answer = learning.constructed
    derived = {
        "format": FORMAT,
        "name": learning.name,
        "variables": answer.variables,
        "status": learning.status,
    }
    return json_line(write_record(learning, Scope(answer.space, answer.classes), _FIRST) | derived)


def _write_fitted(model: Fitted) -> dict[str, Any]:
    if isinstance(model, FittedGaussian):
        return {
            "model": "gaussian",
            "parameter_count": model.parameter_count,
            "numeric": write_classifier(model.numeric),
            "categorical": _write_fitted(model.categorical),
        }
    if isinstance(model, FittedLogLinear):
        margins = [{"axes": margin.axes, "seen": margin.seen.ravel().tolist()} for margin in model.margins]
        groups = {"variables": model.space.variables, **write_space(model.space)} if model.space.grouped else {}
        return {"model": "log_linear", **groups, **write_classifier(model), "margins": margins}
    return {
        "model": "naive_bayes",
        "parameter_count": model.parameter_count,
        "class_counts": model.class_counts.tolist(),
        "counts": [table.tolist() for table in model.counts],
        "priors": model.priors,
        "probabilities": [table.probabilities[:, 0].tolist() for table in model.tables],
    }


def learning_from_json(line: str | bytes) -> Learning:
    """The inverse of `learning_to_json`.

    Raises:
        InputError: naming the first field that is malformed or contradicts another.
    """
    field = parse_result(line)
    answer, smoothing = read_nested_answer(field["constructed"]), _read_fraction(field["smoothing"])
    scope = Scope(answer.space.ungrouped, answer.classes)
    fitted = field.optional("fitted", partial(_read_fitted, scope.space, scope.classes, smoothing))
    learning = read_record(Learning, field, scope, constructed=answer, fitted=fitted)
    field.agrees("status", lambda status: status.choice(Status), learning.status, "the reasons given")
    return learning


def _read_fraction(field: Field) -> Fraction:
    text = field.text()
    return Fraction(text) if _FRACTION.fullmatch(text) else field.expected('a fraction such as "1/2"')


def _read_fitted(space: Space, classes: Classes, smoothing: Fraction, field: Field) -> Fitted:
    kind = field["model"].text()
    if kind == "naive_bayes" and space.finite:
        return _read_naive_bayes(space, classes, smoothing, field)
    if kind == "gaussian":
        normal = read_classifier(part_of(space, numeric=True)[0], field["numeric"])
        levels = _read_naive_bayes(part_of(space, numeric=False)[0], classes, smoothing, field["categorical"])
        if isinstance(normal, GaussianClassifier) and normal.classes == classes:
            return FittedGaussian(space, classes, levels.log_priors, normal, levels)
    if kind == "log_linear" and space.finite:
        space = read_space(field) if "groups" in field else space
        plain = read_classifier(space, field)
        if isinstance(plain, LogLinearClassifier) and plain.classes == classes:
            margins = field.each("margins", partial(_read_margin, Scope(space, classes)))
            return FittedLogLinear(space, classes, plain.log_priors, plain.terms, plain.parameters, (), margins)
    return field["model"].expected("naive_bayes, log_linear or gaussian, as suits the columns and the classes")


def _read_naive_bayes(space: Space, classes: Classes, smoothing: Fraction, field: Field) -> FittedNaiveBayes:
    totals = field["class_counts"].integers(len(classes))
    tables = [
        integers([row.integers(size).tolist() for row in table.entries(len(classes))])
        for size, table in zip(space.sizes, field["counts"].entries(len(space.sizes)), strict=True)
    ]
    counts = field.passing(naive_bayes_counts, space, totals, tables)
    return FittedNaiveBayes(space, classes, totals, counts, smoothing)


def _read_margin(scope: Scope, field: Field) -> Margin:
    axes = tuple(axis.index() for axis in field["axes"].entries())
    shape = field.passing(margin_shape, axes, scope)
    seen = [entry.flag() for entry in field["seen"].entries(math.prod(shape))]
    return Margin(axes, np.array(seen, bool).reshape(shape))


register(Fraction, lambda fraction, _: str(fraction), lambda field, _: _read_fraction(field))
register(Fitted, lambda model, _: _write_fitted(model))
