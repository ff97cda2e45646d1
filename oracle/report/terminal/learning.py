"""What was learned, for people: the data, the errors of both classifiers, and the fitted parameters."""

import math
from collections.abc import Iterator

import numpy as np

from oracle.answer.answer import Answer, Status
from oracle.answer.learning import Convergence, DataKind, Fitted, Learning, Mistakes
from oracle.arithmetic.integers import Floats
from oracle.classifier.fitted import FittedLogLinear
from oracle.classifier.fitted_gaussian import FittedGaussian
from oracle.concept.space import BOOLEAN_CLASSES
from oracle.concept.truth_table import point_text
from oracle.formats.wording import amount, count, listed, shorten
from oracle.report.phrases import bounds_text, headline, whole
from oracle.report.terminal.classifier import probability_rows
from oracle.report.terminal.layout import MOST_ROWS, Block, Section, TextTable, real

_KINDS = {
    DataKind.NOISY: "noisy: equal rows have different labels",
    DataKind.NOISE_FREE: "noise-free: equal rows have equal labels, but not every point is there",
    DataKind.DESCRIPTION: "a description: noise-free, with every point there, some more than once",
    DataKind.ENUMERATION: "an enumeration: noise-free, with every point there exactly once",
}
_WIDEST_POINT = 40


def learning_sections(learning: Learning) -> list[Section]:
    answer = learning.constructed
    data = (
        []
        if learning.kind is None
        else [f"The data set, of {count(learning.rows or 0, 'row')}, is {_KINDS[learning.kind]}."]
    )
    sections = [
        Section(shorten(learning.name, 400), [*data, *sentences(answer.notes)]),
        _fitted_section(learning),
        _constructed_section(learning),
    ]
    return sections if learning.fitted is None else [*sections, _parameter_section(learning.fitted)]


def sentences(notes: tuple[str, ...]) -> list[str]:
    return [f"{note}." if note[-1:].isalnum() else note for note in notes]


def _model_name(learning: Learning) -> str:
    if not learning.constructed.space.finite:
        return "Gaussian naive Bayes" if learning.order == 1 else "a full Gaussian for each class"
    return "naive Bayes" if learning.order == 1 else f"order {learning.order}"


def _fitted_section(learning: Learning) -> Section:
    bayesian, classical = learning.bayesian, learning.classical
    if bayesian is None or classical is None:
        return Section(f"Fitted: undecided, as {learning.reason}", [])
    rules = {"Bayesian, with learned priors": bayesian, "classical, without priors": classical}
    blocks: list[Block] = [
        TextTable(
            ["rule", "errors", "ties"],
            [[name, amount(m.errors), amount(m.ties)] for name, m in rules.items()],
            left=1,
        ),
        *_first_wrong(learning.constructed, bayesian),
        *(
            [f"Smoothing: {real(float(learning.smoothing))} is added to each count."]
            if learning.smoothing
            else []
        ),
        *([] if learning.convergence is None else [_convergence(learning.convergence, learning.reason)]),
        *sentences(learning.notes),
    ]
    wrong = (
        f"{amount(bayesian.errors)} of {count(learning.rows or 0, 'row')} wrong"
        if bayesian.errors
        else "every row right"
    )
    return Section(f"Fitted: {_model_name(learning)} gets {wrong}", blocks)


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


def _parameter_section(model: Fitted) -> Section:
    rows = list(_parameter_rows(model))
    total = len(model.terms) if isinstance(model, FittedLogLinear) else len(rows)
    names = ("negative", "positive") if model.classes == BOOLEAN_CLASSES else map(str, model.classes)
    priors = ["prior", *map(real, model.priors)]
    table = TextTable(["", *names], [priors, *rows[:MOST_ROWS]], left=1, omitted=total - MOST_ROWS)
    blocks: list[Block] = [
        table,
        f"Free parameters: {whole(model.parameter_count)}; --json gives them all, unrounded.",
    ]
    if isinstance(model, FittedLogLinear):
        signs = ", with each variable as +1 or −1" * model.space.boolean
        zeros = f" It is −∞ where a class has no row with some {model.order} of the values." * bool(
            model.margins
        )
        blocks.insert(0, f"log P(x | class) is the sum of these parameters times their terms{signs}.{zeros}")
    return Section("The fitted classifier", blocks)


def _parameter_rows(model: Fitted) -> Iterator[list[str]]:
    if isinstance(model, FittedGaussian):
        normal = model.numeric
        deviations = np.sqrt(np.diagonal(normal.covariances, axis1=1, axis2=2))
        for name, means, spreads in zip(normal.space.variables, normal.means.T, deviations.T, strict=True):
            yield [name, *(f"{real(m)} ± {real(s)}" for m, s in zip(means, spreads, strict=True))]
        yield from probability_rows(model.categorical, _probability)
    elif isinstance(model, FittedLogLinear):
        for term, column in zip(model.terms[:MOST_ROWS], model.parameters.T, strict=False):
            yield [model.space.describe(term) if term else "normaliser", *map(real, column.round(9) + 0)]
    else:
        yield from probability_rows(model, _probability)


def _probability(logs: Floats, i: int) -> str:
    return real(math.exp(logs[i]))
