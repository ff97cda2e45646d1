"""Classifiers to and from JSON.

Logarithms are what a classifier holds; `priors` and `probabilities` are written beside them for the
reader's convenience. JSON has no infinity, so the logarithm of 0 is null.
"""

import math
import re
from decimal import Decimal
from typing import Any

import numpy as np

from oracle.answers import validate
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.answers.classifiers.mixed import Layout, MixedNaiveBayes
from oracle.answers.classifiers.numbers import PLAIN_TOLERANCE, Reals
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.json.space import read_terms, write_terms
from oracle.answers.json.values import Field
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.schema import Scope
from oracle.base.arithmetic.integers import Floats
from oracle.concepts.space import BOOLEAN_CLASSES, Classes, Space

_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,5})?")
"""The exponent is bounded because decimals are added without rounding."""


def write_classifier(classifier: LogLinearClassifier | GaussianClassifier) -> dict[str, Any]:
    data: dict[str, Any] = {
        "classes": classifier.classes,
        "priors": classifier.priors,
        "log_priors": _write_reals(classifier.log_priors),
        "parameter_count": classifier.parameter_count,
    }
    if classifier.high_precision:
        data["high_precision"] = True
    if isinstance(classifier, GaussianClassifier):
        if classifier.scale != 1:
            data["scale"] = classifier.scale
        if classifier.floor:
            data["floor"] = classifier.floor
        return data | {
            "means": _write_reals(classifier.means),
            "covariances": _write_reals(classifier.covariances),
        }
    data["terms"] = write_terms(classifier.space, classifier.terms)
    data["parameters"] = _write_reals(classifier.parameters)
    if classifier.tables:
        data["tables"] = [
            {
                "parent": table.parent,
                "probabilities": _write_reals(table.probabilities),
                "log_probabilities": _write_reals(table.log_probabilities),
            }
            for table in classifier.tables
        ]
    return data


def write_posterior(posterior: PosteriorClassifier) -> dict[str, Any]:
    """The polynomial and the classes are the answer's, and are not repeated."""
    data: dict[str, Any] = {"scale": str(posterior.scale), "parameter_count": posterior.parameter_count}
    if posterior.floor:
        data["floor"] = posterior.floor
    if (model := posterior.naive_bayes) is not None:
        data["naive_bayes"] = {
            "priors": model.priors,
            "log_priors": _write_reals(model.log_priors),
            "tables": [
                {"column": name, "probabilities": np.exp(logs).tolist(), "log_probabilities": logs.tolist()}
                for name, logs in model.log_tables.items()
            ],
            "gaussians": [
                {"column": name, "means": means.tolist(), "variance": variance}
                for name, (means, variance) in model.gaussians.items()
            ],
        }
    return data


def _write_reals(values: Reals) -> object:
    if values.dtype != object:
        return np.ascontiguousarray(values, np.float64)
    texts = [str(value) if Decimal(value).is_finite() else None for value in values.ravel().tolist()]
    return np.array(texts, object).reshape(values.shape).tolist()


def read_classes(field: Field) -> Classes:
    if [(type(label), label) for label in field.raw_entries()] == [(int, 0), (int, 1)]:
        return BOOLEAN_CLASSES
    classes = field.texts()
    return classes if 0 < len(classes) == len(set(classes)) else field.expected("distinct names")


def read_classifier(space: Space, field: Field) -> LogLinearClassifier | GaussianClassifier:
    classes = read_classes(field["classes"])
    precise = bool(field.optional("high_precision", Field.flag))
    count, d = len(classes), len(space.variables)
    log_priors = _read_logarithms(field, "priors", (count,), precise)
    classifier: LogLinearClassifier | GaussianClassifier
    if "means" in field:
        if not space.all_numeric:
            field["means"].refuse("need a table of numeric columns")
        means = _read_reals(field["means"], (count, d), precise)
        covariances = _read_reals(field["covariances"], (count, d, d), precise)
        given = field.optional("scale", Field.number)
        scale = field.passing(validate.gaussian_scale, 1.0 if given is None else given)
        classifier = GaussianClassifier(
            space, classes, log_priors, means, covariances, scale, _read_floor(field)
        )
    else:
        if not space.finite:
            field["terms"].refuse("cannot be on numeric columns")
        terms = read_terms(space, field["terms"])
        parameters = _read_reals(field["parameters"], (count, len(terms)), precise)
        tables = _read_tables(space, field["tables"], count, precise) if "tables" in field else ()
        classifier = LogLinearClassifier(space, classes, log_priors, terms, parameters, tables)
    field.agrees("parameter_count", Field.integer, classifier.parameter_count, "the classifier's shape")
    return classifier


def _read_floor(field: Field) -> float:
    return field.passing(validate.posterior_floor, field.optional("floor", Field.number) or 0.0)


def read_posterior(field: Field, scope: Scope, polynomial: Polynomial) -> PosteriorClassifier:
    space, classes = scope.space, scope.classes
    if not _DECIMAL.fullmatch(text := field["scale"].text()):
        field["scale"].expected("a positive decimal in a string")
    scale = field.passing(validate.posterior_scale, Decimal(text))
    model = field.optional("naive_bayes", lambda model: _read_mixed(space, classes, model))
    posterior = PosteriorClassifier(space, classes, polynomial, scale, model, _read_floor(field))
    field.agrees("parameter_count", Field.integer, posterior.parameter_count, "the posterior's shape")
    return posterior


def _read_mixed(space: Space, classes: Classes, field: Field) -> MixedNaiveBayes:
    layout, count = Layout.of(field.passing(validate.table_only, space)), len(classes)
    tables, gaussians = (
        field["tables"].entries(len(layout.sizes)),
        field["gaussians"].entries(len(layout.units)),
    )
    for entry, axis in zip([*tables, *gaussians], [*layout.categorical, *layout.numeric], strict=True):
        entry.agrees("column", Field.text, space.variables[axis], "the order of the columns")
    logs = [
        _read_logarithms(table, "probabilities", (count, size), precise=False)
        for table, size in zip(tables, layout.sizes.tolist(), strict=True)
    ]
    means = [_read_reals(gaussian["means"], (count,), precise=False) for gaussian in gaussians]
    return MixedNaiveBayes(
        space,
        classes,
        _read_logarithms(field, "priors", (count,), precise=False),
        np.concatenate([np.zeros((count, 0)), *logs], axis=1),
        np.array(means, float).reshape(-1, count).T,
        np.array([gaussian["variance"].number() for gaussian in gaussians]),
    )


def _read_tables(space: Space, field: Field, classes: int, precise: bool) -> tuple[ProbabilityTable, ...]:
    sizes = space.ungrouped.sizes
    tables = []
    for size, table in zip(sizes, field.entries(len(sizes)), strict=True):
        parent = table.optional("parent", lambda index: index.index(len(sizes)))
        shape = (classes, 1 if parent is None else sizes[parent], size)
        tables.append(ProbabilityTable(parent, _read_logarithms(table, "probabilities", shape, precise)))
    return tuple(tables)


def _read_logarithms(owner: Field, key: str, shape: tuple[int, ...], precise: bool) -> Reals:
    """From `log_<key>`, `<key>`, or both if they agree."""
    plain: Floats | None = owner.optional(key, lambda field: _read_reals(field, shape, precise=False))
    if plain is not None and (plain < 0).any():
        owner[key].refuse("cannot be negative")
    with np.errstate(divide="ignore", over="ignore"):
        if plain is not None and not precise and f"log_{key}" not in owner:
            return np.asarray(np.log(plain))
        logs = _read_reals(owner[f"log_{key}"], shape, precise, logarithms=True)
        if plain is not None and not _agree(plain, logs.astype(float)):
            owner[key].refuse(f"disagrees with log_{key}")
    return logs


def _agree(plain: Floats, logs: Floats) -> bool:
    """So closely that they decide alike, given the lead that `verify` demands. Equal priors are just 1/n."""
    uniform = logs.ndim == 1 and (logs == logs[0]).all() and (plain == plain[0]).all()
    share = 1e-9 if uniform else PLAIN_TOLERANCE * (1 + np.minimum(np.abs(logs), 800))
    return bool((np.abs(plain - np.exp(logs)) <= share * plain + 1e-300).all())


def _read_reals(field: Field, shape: tuple[int, ...], precise: bool, logarithms: bool = False) -> Reals:
    rows = [field]
    for length in shape[:-1]:
        rows = [entry for row in rows for entry in row.entries(length)]
    values = [
        row.value
        if set(map(type, row.raw_entries(shape[-1]))) <= {float} and not precise
        else [_read_real(entry, precise, logarithms) for entry in row.entries()]
        for row in rows
    ]
    return np.array(values, object if precise else np.float64).reshape(shape)


def _read_real(field: Field, precise: bool, logarithm: bool) -> float | Decimal:
    if field.value is None and logarithm:
        return Decimal("-Infinity") if precise else -math.inf
    if not precise:
        return field.number()
    if type(field.value) is not str or not _DECIMAL.fullmatch(field.value):
        field.expected("a decimal in a string, since high_precision is set")
    return Decimal(field.value)
