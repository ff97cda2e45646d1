"""What was learned, for people: the data, the errors of both classifiers, and the fitted parameters."""

import math

from oracle.answers.answer import Answer, Status
from oracle.base.arithmetic.integers import Floats
from oracle.base.wording import amount, count, listed, shorten
from oracle.concepts.truth_table import point_text
from oracle.report.phrases import bounds_text, headline, real, sentences, whole
from oracle.report.terminal.classifier import (
    class_table,
    gaussian_rows,
    parameters_legend,
    probability_rows,
    term_rows,
)
from oracle.report.terminal.layout import MOST_ROWS, Block, Section, TextTable
from oracle.studies.learn.fitted import FittedGaussian, FittedLogLinear
from oracle.studies.learn.result import Convergence, DataKind, Fitted, Learning, Mistakes

_KINDS = {
    DataKind.NOISY: "noisy: equal rows have different labels",
    DataKind.NOISE_FREE: "noise-free: equal rows have equal labels, but not every point is there",
    DataKind.DESCRIPTION: "a description: noise-free, with every point there, some more than once",
    DataKind.ENUMERATION: "an enumeration: noise-free, with every point there exactly once",
}
_WIDEST_POINT = 40


def learning_sections(learning: Learning) -> list[Section]:
    """Return the report on what was learned."""
    answer = learning.constructed
    data = []
    if learning.kind is not None:
        data.append(f"The data set, of {count(learning.rows or 0, 'row')}, is {_KINDS[learning.kind]}.")
    sections = [
        Section(shorten(learning.name, 400), [*data, *sentences(answer.notes)]),
        _mistakes_section(learning),
        _constructed_section(learning),
    ]
    return sections if learning.fitted is None else [*sections, fitted_section(learning.fitted)]


def _model_name(learning: Learning) -> str:
    if not learning.constructed.space.finite:
        return "Gaussian naive Bayes" if learning.order == 1 else "a full Gaussian for each class"
    return "naive Bayes" if learning.order == 1 else f"order {learning.order}"


def _mistakes_section(learning: Learning) -> Section:
    bayesian, classical = learning.bayesian, learning.classical
    if bayesian is None or classical is None:
        return Section(f"Fitted: undecided, as {learning.reason}", [])
    rules = {"Bayesian, with learned priors": bayesian, "classical, without priors": classical}
    rows = [[name, amount(mistakes.errors), amount(mistakes.ties)] for name, mistakes in rules.items()]
    blocks: list[Block] = [TextTable(["rule", "errors", "ties"], rows, left=1)]
    blocks += _first_wrong(learning.constructed, bayesian)
    if learning.smoothing:
        blocks.append(f"Smoothing: {real(float(learning.smoothing))} is added to each count.")
    if learning.convergence is not None:
        blocks.append(_convergence(learning.convergence, learning.reason))
    wrong = f"{amount(bayesian.errors)} of {count(learning.rows or 0, 'row')} wrong"
    title = f"Fitted: {_model_name(learning)} gets {wrong if bayesian.errors else 'every row right'}"
    return Section(title, [*blocks, *sentences(learning.notes)])


def _first_wrong(answer: Answer, mistakes: Mistakes) -> list[str]:
    n = len(answer.variables)
    if not mistakes.errors or (not answer.space.tabular and n > _WIDEST_POINT):
        return []
    if answer.space.tabular:
        return [f"The Bayesian rule's first errors are on lines {listed(mistakes.first_wrong)}."]
    return [f"The Bayesian rule's errors include {listed(point_text(p, n) for p in mistakes.first_wrong)}."]


def _convergence(report: Convergence, reason: str | None) -> str:
    progress = f"{count(report.iterations, 'Newton step')}; its means are within {report.gap:.0e} of the data's"
    if report.converged:
        return f"The fit converged in {progress}."
    return f"Undecided: {reason}. These figures are for the model after {progress}."


def _constructed_section(learning: Learning) -> Section:
    answer = learning.constructed
    if answer.status is Status.UNDECIDED:
        return Section(
            f"Constructed: undecided, as {answer.reason}", [f"Proved so far: {bounds_text(answer)}."]
        )
    fewest = "`oracle solve --minimise errors` finds the fewest errors that a classifier can make."
    if answer.conflicts:
        return Section(
            "Constructed: inseparable, as no classifier can give equal rows different labels", [fewest]
        )
    if answer.status is Status.INSEPARABLE:
        return Section("Constructed: inseparable", [f"{headline(answer)}.", fewest])
    blocks = [f"{headline(answer)}. `oracle solve` shows that classifier and its proof."]
    if (answer.degree or 0) > learning.order and answer.space.finite:
        blocks.append(f"So every classifier of order {learning.order} errs somewhere, however it is fitted.")
    return Section(f"Constructed: a classifier of order {answer.degree} makes no error", blocks)


def fitted_section(model: Fitted) -> Section:
    """Show the fitted classifier. Its probabilities may be exactly 0 or 1, so they are plain numbers."""
    blocks: list[Block] = []
    if isinstance(model, FittedLogLinear):
        rows, total = term_rows(model, model.parameters[:, :MOST_ROWS].round(9) + 0), len(model.terms)
        zeros = f" It is −∞ where a class has no row with some {model.order} of the values."
        blocks.append(f"{parameters_legend(model.space.boolean)}.{zeros if model.margins else ''}")
    elif isinstance(model, FittedGaussian):
        rows = [
            *gaussian_rows(model.numeric),
            *probability_rows(model.categorical.space, model.categorical.tables, _plain_probability),
        ]
        total = len(rows)
    else:
        rows = list(probability_rows(model.space, model.tables, _plain_probability))
        total = len(rows)
    blocks.append(class_table(model, rows[:MOST_ROWS], total, _plain_probability))
    size = f"Free parameters: {whole(model.parameter_count)}; --json gives them all, unrounded."
    return Section("The fitted classifier", [*blocks, size])


def _plain_probability(logs: Floats, i: int) -> str:
    return real(math.exp(logs[i]))
