"""What `learn` reports, as one line of JSON, and back. docs/learning.md describes the format."""

import math
import re
from dataclasses import asdict
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from oracle.answer.answer import Status
from oracle.answer.learning import Convergence, DataKind, Fitted, Learning, Mistakes
from oracle.arithmetic.integers import integers
from oracle.classifier.fitted import FittedLogLinear, Margin
from oracle.classifier.fitted_gaussian import FittedGaussian, part_of
from oracle.classifier.fitted_naive import FittedNaiveBayes
from oracle.classifier.gaussian import GaussianClassifier
from oracle.classifier.log_linear import LogLinearClassifier
from oracle.concept.space import Classes, Space
from oracle.wire.json.answer import FORMAT, read_nested_answer, write_answer
from oracle.wire.json.classifier import read_classifier, write_classifier
from oracle.wire.json.space import read_examples, read_space, write_examples, write_space
from oracle.wire.json.values import Field, json_line

_FRACTION = re.compile(r"[0-9]{1,2000}(/[1-9][0-9]{0,2000})?")


def learning_to_json(learning: Learning) -> str:
    """One line, without a line end. What a limit kept from being reached is null."""
    space = learning.constructed.space
    data = {
        "format": FORMAT,
        "name": learning.name,
        "variables": space.variables,
        "status": learning.status,
        "order": learning.order,
        "smoothing": str(learning.smoothing),
        "kind": learning.kind,
        "rows": learning.rows,
        "bayesian": learning.bayesian and _write_mistakes(space, learning.bayesian),
        "classical": learning.classical and _write_mistakes(space, learning.classical),
        "convergence": learning.convergence and asdict(learning.convergence),
        "fitted": learning.fitted and _write_fitted(learning.fitted),
        "constructed": write_answer(learning.constructed),
        "reason": learning.reason,
        "notes": learning.notes,
    }
    return json_line(data)


def _write_mistakes(space: Space, mistakes: Mistakes) -> dict[str, Any]:
    return asdict(mistakes) | {"first_wrong": write_examples(space, mistakes.first_wrong)}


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
    field = parse_current(line)
    constructed = read_nested_answer(field["constructed"])
    if not _FRACTION.fullmatch(field["smoothing"].text()):
        field["smoothing"].expected('a fraction such as "1/2"')
    smoothing, mistakes = Fraction(field["smoothing"].text()), partial(_read_mistakes, constructed.space)
    space = Space(constructed.variables, constructed.space.columns)
    learning = Learning(
        constructed,
        order=field["order"].index(),
        smoothing=smoothing,
        kind=field.optional("kind", lambda kind: kind.choice(DataKind)),
        rows=field.optional("rows", Field.integer),
        fitted=field.optional("fitted", partial(_read_fitted, space, constructed.classes, smoothing)),
        bayesian=field.optional("bayesian", mistakes),
        classical=field.optional("classical", mistakes),
        convergence=field.optional("convergence", _read_convergence),
        reason=field.optional("reason", Field.text),
        notes=field.each("notes", Field.text),
    )
    field.agrees("status", lambda status: status.choice(Status), learning.status, "the reasons given")
    return learning


def parse_current(line: str | bytes) -> Field:
    """A line in the format that this version writes, which holds a result rather than an error."""
    field = Field.parse(line)
    if field["format"].index() != FORMAT:
        field["format"].expected(f"{FORMAT}, which this version reads")
    if field["status"].value == Status.ERROR:
        field.refuse(f"reports an error: {field['message'].text()}")
    return field


def _read_mistakes(space: Space, field: Field) -> Mistakes:
    return Mistakes(
        field["errors"].integer(), field["ties"].integer(), read_examples(space, field["first_wrong"])
    )


def _read_convergence(field: Field) -> Convergence:
    gap = field["gap"].number()
    return Convergence(field["converged"].flag(), field["iterations"].index(), gap)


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
            margins = field.each("margins", partial(_read_margin, space, len(classes)))
            return FittedLogLinear(space, classes, plain.log_priors, plain.terms, plain.parameters, (), margins)
    return field["model"].expected("naive_bayes, log_linear or gaussian, as suits the columns and the classes")


def _read_naive_bayes(space: Space, classes: Classes, smoothing: Fraction, field: Field) -> FittedNaiveBayes:
    totals = field["class_counts"].integers(len(classes))
    if (totals < 0).any() or not totals.any():
        field["class_counts"].expected("numbers of rows, not all 0")
    tables = []
    for size, table in zip(space.sizes, field["counts"].entries(len(space.sizes)), strict=True):
        rows = [row.integers(size).tolist() for row in table.entries(len(classes))]
        if min(map(min, rows)) < 0 or list(map(sum, rows)) != totals.tolist():
            table.refuse("must split each class's rows among the values")
        tables.append(integers(rows))
    return FittedNaiveBayes(space, classes, totals, tuple(tables), smoothing)


def _read_margin(space: Space, classes: int, field: Field) -> Margin:
    axes = tuple(axis.index(len(space.sizes)) for axis in field["axes"].entries())
    shape = (classes, *(space.sizes[axis] for axis in axes))
    if not axes or len(set(axes)) < len(axes):
        field["axes"].expected("one or more distinct axes")
    seen = [entry.flag() for entry in field["seen"].entries(math.prod(shape))]
    return Margin(axes, np.array(seen, bool).reshape(shape))
