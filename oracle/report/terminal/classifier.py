"""A classifier for people: its probability tables, means or parameters, and how many parameters it has."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import islice

import numpy as np

from oracle.answer.answer import AnyClassifier
from oracle.arithmetic.integers import Floats
from oracle.classifier.base import Classifier
from oracle.classifier.fitted_naive import FittedNaiveBayes
from oracle.classifier.gaussian import GaussianClassifier
from oracle.classifier.log_linear import LogLinearClassifier
from oracle.classifier.mixed import MixedNaiveBayes
from oracle.classifier.numbers import log_sum_exp
from oracle.classifier.posterior import PosteriorClassifier
from oracle.concept.space import BINARY_LEVELS, BOOLEAN_CLASSES, Space
from oracle.construct.posterior import MEDIAN_LOG_ODDS
from oracle.formats.wording import amount
from oracle.report.phrases import capital, posterior_rule
from oracle.report.terminal.layout import MOST_ROWS, Block, Section, TextTable, real

_MOST_PROBABILITIES = 40
_SAMPLE_ROWS = 6
_NEARLY_ONE = math.log(0.9999)
_ROUNDED = "These figures are rounded; classify with those of --json."


def classifier_section(model: AnyClassifier) -> Section:
    if isinstance(model, PosteriorClassifier):
        return _posterior_section(model)
    if isinstance(model, GaussianClassifier):
        title, blocks = "Gaussian classifier", _gaussian_blocks(model)
    elif model.tables:
        tree = any(table.parent is not None for table in model.tables)
        title, blocks = f"{'Tree-augmented naive' if tree else 'Naive'} Bayes classifier", _table_blocks(model)
    else:
        title, blocks = f"Classifier of order {model.order}", _parameter_blocks(model)
    precision = " It needs more digits than float64 has, so they are strings there." * model.high_precision
    return Section(title, [*blocks, _parameter_count(model), _ROUNDED + precision])


def _posterior_section(posterior: PosteriorClassifier) -> Section:
    rule = (
        f"{capital(posterior_rule(posterior))}. That scale gives a typical example log-odds of about "
        f"{MEDIAN_LOG_ODDS}; the probabilities are not calibrated."
    )
    size = f"Free parameters: {amount(posterior.parameter_count)}."
    if (model := posterior.naive_bayes) is None:
        return Section(f"Class probabilities, of order {posterior.order}", [rule, size])
    rows = list(islice(_mixed_rows(model), MOST_ROWS))
    total = len(model.variances) + int((model.layout.sizes - (model.layout.sizes == 2)).sum())
    legend = (
        "Within each class, a numeric column's mean and standard deviation, and a categorical one's "
        "probabilities. They are built to make no error, not fitted to the rows:"
    )
    return Section("Naive Bayes classifier", [legend, _table(model, rows, total), rule, size, _ROUNDED])


def _mixed_rows(model: MixedNaiveBayes) -> Iterator[list[str]]:
    tables, gaussians = model.log_tables, model.gaussians
    for column in model.space.columns or ():
        if column.numeric:
            means, variance = gaussians[column.name]
            yield [column.name, *(f"{real(mean)} ± {real(math.sqrt(variance))}" for mean in means)]
        for v in range(len(column.levels) == 2, len(column.levels)):
            yield [
                f"P({column.name} = {column.levels[v]})",
                *(_probability(logs, v) for logs in tables[column.name]),
            ]


def _table(model: Classifier, rows: list[list[str]], total: int) -> TextTable:
    """A column for each class, with the priors first."""
    names = ("negative", "positive") if model.classes == BOOLEAN_CLASSES else map(str, model.classes)
    logs = model.log_priors.astype(float)
    priors = ["prior", *(_probability(logs, i) for i in range(len(logs)))]
    return TextTable(["", *names], [priors, *rows], left=1, omitted=total - len(rows))


def _probability(logs: Floats, i: int) -> str:
    """One entry of a distribution, by way of logarithms: neither 1 − 1e−20 nor 1e−400 is a float."""
    if logs[i] > _NEARLY_ONE and len(logs) > 1:
        return f"1 − {_small(float(log_sum_exp(np.delete(logs, i))))}"
    return f"{math.exp(logs[i]):.4f}" if logs[i] > math.log(0.001) else _small(logs[i])


def _small(log: float) -> str:
    return f"{Decimal(log).exp():.1e}".replace("-", "−") if log > -1e6 else f"exp({real(log)})"


def _table_blocks(model: LogLinearClassifier) -> list[Block]:
    names = model.space.variables
    edges = [f"{names[t.parent]} → {names[i]}" for i, t in enumerate(model.tables) if t.parent is not None]
    tree = [f"Its tree: {', '.join(edges)}."] if edges else []
    rows = list(probability_rows(model, _probability))
    table = _table(model, rows[:_MOST_PROBABILITIES], len(rows))
    return [*tree, "The probabilities within each class:", table]


def probability_rows(
    model: LogLinearClassifier | FittedNaiveBayes, spell: Callable[[Floats, int], str]
) -> Iterator[list[str]]:
    """`spell` writes one entry of a distribution, given as logarithms."""
    names, columns = model.space.variables, model.space.columns
    levels = [BINARY_LEVELS] * len(names) if columns is None else [column.levels for column in columns]
    for name, own, table in zip(names, levels, model.tables, strict=True):
        parent = table.parent
        conditions = [""] if parent is None else [f" | {names[parent]} = {level}" for level in levels[parent]]
        for u, condition in enumerate(conditions):
            for v in range(len(own) == 2, len(own)):  # of two values, one says it all
                per_class = table.log_probabilities[:, u].astype(float)
                yield [f"P({name} = {own[v]}{condition})", *(spell(logs, v) for logs in per_class)]


def _parameter_blocks(model: LogLinearClassifier) -> list[Block]:
    most = MOST_ROWS if len(model.terms) <= MOST_ROWS else _SAMPLE_ROWS
    shown = zip(model.terms[:most], model.parameters.T[:most].tolist(), strict=True)
    rows = [
        [model.space.describe(term) if term else "normaliser", *map(real, column)] for term, column in shown
    ]
    signs = ", with each variable as +1 or −1" * (model.space.boolean and model.order > 0)
    return [
        f"log P(x | class) is the sum of these parameters times their terms{signs}:",
        _table(model, rows, len(model.terms)),
    ]


def _gaussian_blocks(model: GaussianClassifier) -> list[Block]:
    names = model.space.variables
    means, variances = model.means.T.tolist(), np.diagonal(model.covariances, axis1=1, axis2=2).T.tolist()
    rows = [
        [name, *(f"{real(m)} ± {real(float(Decimal(v).sqrt()))}" for m, v in zip(*per_class, strict=True))]
        for name, *per_class in zip(names, means, variances, strict=True)
    ]
    return [
        "Each column's mean and standard deviation within each class. They are built to make no error, not "
        "fitted to the rows; --json gives the covariance matrices.",
        _table(model, rows[:MOST_ROWS], len(rows)),
    ]


def _parameter_count(model: LogLinearClassifier | GaussianClassifier) -> str:
    """As the lecture counts: K − 1 for the priors, and then so many for each class."""
    space, classes, total = (
        Space(model.space.variables, model.space.columns),
        len(model.classes),
        model.parameter_count,
    )
    d = len(space.variables)
    if isinstance(model, GaussianClassifier):
        means = classes * d
        parts = f", {means:,} for the means and {total - (classes - 1) - means:,} for the covariances"
        others = {"Gaussian naive Bayes": 2 * d, "full Gaussians": d + d * (d + 1) // 2}
    else:
        parts = f" and {amount((total - (classes - 1)) // classes)} for each class"
        others = {"naive Bayes": len(space.factors), "the full table": math.prod(space.sizes) - 1}
    counts = {name: classes - 1 + classes * each for name, each in others.items()}
    compared = " and ".join(
        f"{name} would have {amount(number)}" for name, number in counts.items() if number != total
    )
    compared = f" Here {compared}." if compared else ""
    return f"Free parameters: {amount(total)}, that is {classes - 1} for the priors{parts}.{compared}"
