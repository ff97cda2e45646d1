"""A constructed classifier for people: its probabilities, means or parameters, and their number."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import TypeAlias

import numpy as np

from oracle.answers.answer import AnyClassifier
from oracle.answers.classifiers.base import Classifier, free_parameters
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.answers.classifiers.mixed import MixedNaiveBayes
from oracle.answers.classifiers.numbers import Reals, log_sum_exp
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.base.arithmetic.integers import Floats
from oracle.base.wording import amount
from oracle.concepts.space import BINARY_LEVELS, BOOLEAN_CLASSES, Space
from oracle.report.phrases import capital, posterior_rule, real
from oracle.report.terminal.layout import MOST_ROWS, Block, Section, TextTable

_MOST_PROBABILITIES = 40
_SAMPLE_ROWS = 6
_NEARLY_ONE = math.log(0.9999)
_ROUNDED = "These figures are rounded; classify with those of --json."

_Spelling: TypeAlias = Callable[[Floats, int], str]
"""Writes one entry of a distribution that is given as logarithms."""


def classifier_section(model: AnyClassifier) -> Section:
    """Show a classifier's probabilities, means or parameters."""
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
    rule = f"{capital(posterior_rule(posterior))}."
    size = f"Free parameters: {amount(posterior.parameter_count)}."
    if (model := posterior.naive_bayes) is None:
        return Section(f"Class probabilities, of order {posterior.order}", [rule, size])
    rows = list(islice(_mixed_rows(model), MOST_ROWS))
    total = len(model.variances) + int((model.layout.sizes - (model.layout.sizes == 2)).sum())
    legend = (
        "Within each class, a numeric column's mean and standard deviation, and a categorical one's "
        "probabilities. They are built to make no error, not fitted to the rows:"
    )
    return Section("Naive Bayes classifier", [legend, class_table(model, rows, total), rule, size, _ROUNDED])


def _mixed_rows(model: MixedNaiveBayes) -> Iterator[list[str]]:
    tables, gaussians = model.log_tables, model.gaussians
    for column in model.space.columns or ():
        if column.numeric:
            means, variance = gaussians[column.name]
            yield [column.name, *(_mean_and_deviation(mean, variance) for mean in means)]
        for v in range(len(column.levels) == 2, len(column.levels)):
            entries = (_probability(logs, v) for logs in tables[column.name])
            yield [f"P({column.name} = {column.levels[v]})", *entries]


def _probability(logs: Floats, i: int) -> str:
    """One entry of a distribution, by way of logarithms: neither 1 − 1e−20 nor 1e−400 is a float."""
    if logs[i] > _NEARLY_ONE and len(logs) > 1:
        return f"1 − {_small(float(log_sum_exp(np.delete(logs, i))))}"
    return f"{math.exp(logs[i]):.4f}" if logs[i] > math.log(0.001) else _small(logs[i])


def _small(log: float) -> str:
    return f"{Decimal(log).exp():.1e}".replace("-", "−") if log > -1e6 else f"exp({real(log)})"


def class_table(
    model: Classifier, rows: list[list[str]], total: int, spell: _Spelling = _probability
) -> TextTable:
    """A column for each class, with the priors first. `rows` are the first of `total`."""
    names = ("negative", "positive") if model.classes == BOOLEAN_CLASSES else map(str, model.classes)
    logs = model.log_priors.astype(float)
    priors = ["prior", *(spell(logs, i) for i in range(len(logs)))]
    return TextTable(["", *names], [priors, *rows], left=1, omitted=total - len(rows))


def _table_blocks(model: LogLinearClassifier) -> list[Block]:
    names = model.space.variables
    edges = [f"{names[t.parent]} → {names[i]}" for i, t in enumerate(model.tables) if t.parent is not None]
    tree = [f"Its tree: {', '.join(edges)}."] if edges else []
    rows = list(probability_rows(model.space, model.tables, _probability))
    table = class_table(model, rows[:_MOST_PROBABILITIES], len(rows))
    return [*tree, "The probabilities within each class:", table]


def probability_rows(space: Space, tables: Sequence[ProbabilityTable], spell: _Spelling) -> Iterator[list[str]]:
    """Yield a row for each conditional probability, with a cell for each class."""
    names, columns = space.variables, space.columns
    levels = [BINARY_LEVELS] * len(names) if columns is None else [column.levels for column in columns]
    for name, own, table in zip(names, levels, tables, strict=True):
        parent = table.parent
        conditions = [""] if parent is None else [f" | {names[parent]} = {level}" for level in levels[parent]]
        for u, condition in enumerate(conditions):
            for v in range(len(own) == 2, len(own)):  # of two values, only the second is shown
                per_class = table.log_probabilities[:, u].astype(float)
                yield [f"P({name} = {own[v]}{condition})", *(spell(logs, v) for logs in per_class)]


def _parameter_blocks(model: LogLinearClassifier) -> list[Block]:
    most = MOST_ROWS if len(model.terms) <= MOST_ROWS else _SAMPLE_ROWS
    table = class_table(model, term_rows(model, model.parameters[:, :most]), len(model.terms))
    return [f"{parameters_legend(model.space.boolean and model.order > 0)}:", table]


def parameters_legend(signs: bool) -> str:
    """Say how to read a table of parameters. With `signs`, each variable is +1 or −1."""
    text = "log P(x | class) is the sum of these parameters times their terms"
    return f"{text}, with each variable as +1 or −1" if signs else text


def term_rows(model: LogLinearClassifier, parameters: Reals) -> list[list[str]]:
    """Return a row for each of the model's first terms, whose `parameters` are given."""
    shown = zip(model.terms, parameters.T.tolist(), strict=False)
    return [[model.space.describe(term) if term else "normaliser", *map(real, own)] for term, own in shown]


def gaussian_rows(model: GaussianClassifier) -> list[list[str]]:
    """Return a row for each column, with its mean and standard deviation in each class."""
    means, variances = model.means.T.tolist(), np.diagonal(model.covariances, axis1=1, axis2=2).T.tolist()
    return [
        [name, *map(_mean_and_deviation, *per_class)]
        for name, *per_class in zip(model.space.variables, means, variances, strict=True)
    ]


def _mean_and_deviation(mean: float | Decimal, variance: float | Decimal) -> str:
    return f"{real(mean)} ± {real(float(Decimal(variance).sqrt()))}"


def _gaussian_blocks(model: GaussianClassifier) -> list[Block]:
    rows = gaussian_rows(model)
    fitted = (
        f"For probabilities, their log-odds are multiplied by {model.scale:g}; a share {model.floor:g} of the "
        "probability is then spread evenly."
    )
    return [
        "Each column's mean and standard deviation within each class. They are built to make no error, not "
        "fitted to the rows; --json gives the covariance matrices.",
        class_table(model, rows[:MOST_ROWS], len(rows)),
        *[fitted] * (model.scale != 1 or model.floor > 0),
    ]


def _parameter_count(model: LogLinearClassifier | GaussianClassifier) -> str:
    """The number of free parameters, what they are for, and how many other models would have."""
    space, classes, total = model.space.ungrouped, len(model.classes), model.parameter_count
    d = len(space.variables)
    if isinstance(model, GaussianClassifier):
        means = classes * d
        parts = f", {means:,} for the means and {total - (classes - 1) - means:,} for the covariances"
        others = {"Gaussian naive Bayes": 2 * d, "full Gaussians": d + d * (d + 1) // 2}
    else:
        parts = f" and {amount((total - (classes - 1)) // classes)} for each class"
        others = {"naive Bayes": len(space.factors), "the full table": math.prod(space.sizes) - 1}
    counts = {name: free_parameters(classes, each) for name, each in others.items()}
    compared = " and ".join(
        f"{name} would have {amount(number)}" for name, number in counts.items() if number != total
    )
    compared = f" Here {compared}." if compared else ""
    return f"Free parameters: {amount(total)}, that is {classes - 1} for the priors{parts}.{compared}"
