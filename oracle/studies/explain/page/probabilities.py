"""P(value | class): in the constructed naive Bayes classifier, beside how often the rows have the value."""

import math
from itertools import islice

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.base.arithmetic.integers import Floats
from oracle.concepts.kinds import Concept
from oracle.concepts.missing import indicators
from oracle.concepts.table import Table
from oracle.report.markup import Content, Html, tag
from oracle.report.phrases import axis_value, calibration_text, capital, posterior_rule, real
from oracle.studies.explain.page.widgets import (
    MOST_ROWS,
    Card,
    card,
    class_key,
    colour,
    gauge,
    mark,
    note,
    row,
    span,
    table,
)

_SHOWN = 12


def probabilities_card(answer: Answer, concept: Concept) -> Card | None:
    """Show a classifier's probabilities within each class."""
    built, seen = _constructed(answer), _frequencies(concept)
    bars = built or seen
    if not bars or len(answer.classes) < 2:
        return None
    marks = seen if built else {}
    values = [
        (axis, value) for axis, shares in bars.items() for value in range(shares.shape[1] == 2, shares.shape[1])
    ]
    values.sort(key=lambda pair: -round(float(np.ptp((seen or bars)[pair[0]][:, pair[1]])), 9))
    classes = range(len(answer.classes))

    def cell(axis: int, value: int, label: int) -> Html:
        share = float(bars[axis][label, value])
        tick = mark(float(marks[axis][label, value])) if marks else None
        return gauge(
            f"{share:.3f}", span(0, share, f"bar {colour(label)}") if share else None, tick, kind="share"
        )

    rows = [
        row(_value_name(answer, axis, value), *(cell(axis, value, label) for label in classes))
        for axis, value in values[:MOST_ROWS]
    ]
    if built:
        lead = "P(value | class) in a naive Bayes classifier that makes no error."
    else:
        lead = "How often the rows of each class have each value, the most telling first."
    return card(
        "Probabilities by class",
        lead,
        table(
            "Probabilities by class", ["Value", *(class_key(answer, c) for c in classes)], rows, "bars", _SHOWN
        ),
        note("Upright marks show how often the rows have the value, which is what fitting learns.")
        if marks
        else None,
        note(f"These are {len(rows)} of {len(values):,} values.") if len(values) > len(rows) else None,
        wide=len(classes) > 2,
    )


def posterior_card(answer: Answer) -> Card | None:
    """How the polynomial gives probabilities; at order 1, with the Gaussians of the numeric columns.

    A column with missing numbers is not listed, as its Gaussians are placed with those counted as 0.
    """
    model = answer.classifier
    if not isinstance(model, PosteriorClassifier) or len(answer.classes) < 2:
        return None
    rule = f"{capital(posterior_rule(model))}. {calibration_text(answer)}"
    gaussians = {} if model.naive_bayes is None else model.naive_bayes.gaussians
    for axis in indicators(answer.space.columns or ()):
        gaussians.pop(answer.variables[axis], None)
    if not gaussians:
        return card("Class probabilities", rule)
    rows = [
        row(name, *map(real, means), real(math.sqrt(variance)))
        for name, (means, variance) in islice(gaussians.items(), MOST_ROWS)
    ]
    head: list[Content] = ["Column", *(class_key(answer, c) for c in range(len(answer.classes))), "Deviation"]
    return card(
        "Class probabilities",
        rule,
        table("Means by class", head, rows, "", _SHOWN),
        note(
            "Each class's mean, and the standard deviation that they share, in a naive Bayes classifier "
            "that is built to make no error. They are not the means of the rows."
        ),
        note(f"These are {len(rows)} of {len(gaussians):,} columns.") if len(gaussians) > len(rows) else None,
        wide=len(answer.classes) > 2,
    )


def _constructed(answer: Answer) -> dict[int, Floats]:
    """For each variable, a row per class and a column per value."""
    model = answer.classifier
    if isinstance(model, PosteriorClassifier) and (naive := model.naive_bayes) is not None:
        return dict(zip(naive.layout.categorical.tolist(), naive.tables.values(), strict=True))
    if not isinstance(model, LogLinearClassifier) or model.order != 1:
        return {}
    return {variable: own.probabilities[:, 0] for variable, own in enumerate(model.tables)}


def _frequencies(concept: Concept) -> dict[int, Floats]:
    if not isinstance(concept, Table):
        return {}
    found, classes = {}, len(concept.classes)
    weights = None if concept.counts is None else concept.counts.astype(float)
    for axis, size in enumerate(concept.space.sizes):
        if size:
            cells = concept.labels.astype(np.int64) * size + concept.values[:, axis].astype(np.int64)
            counts = np.bincount(cells, weights, minlength=classes * size).reshape(classes, size)
            found[axis] = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return found


def _value_name(answer: Answer, variable: int, value: int) -> Content:
    return answer.variables[variable], tag("em", " = "), axis_value(answer.space, variable, value)
