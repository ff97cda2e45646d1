"""An answer in plain words, the same in a terminal, on a page and in a notebook."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from oracle.answers.answer import Answer, Objective, Rung, Status
from oracle.answers.classifiers.numbers import exact_decimals
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Model
from oracle.base.arithmetic.integers import Ints, total
from oracle.base.wording import count, listed, quote
from oracle.concepts.kinds import Concept
from oracle.concepts.missing import missing_cells
from oracle.concepts.space import Column, Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable

_MOST_DIGITS = 24

GROUPS_LEGEND = "#{…} counts the true members of a group of interchangeable variables; C(c, j) is c choose j."
SAMPLE_CAVEAT = (
    "This holds for the labelled examples. The concept behind them may need more: on a sample, k is only "
    "a lower bound."
)


RUNGS = {
    Rung.CONSTANT: "no column is needed, as there is one class",
    Rung.SHARED: "Gaussians with one shared covariance (linear discriminants) can separate these rows",
    Rung.NAIVE: "Gaussian naive Bayes can separate these rows; Gaussians with one shared covariance cannot",
    Rung.FULL: "full Gaussians can separate these rows; Gaussian naive Bayes cannot",
}


_METHODS: dict[str, str] = {
    Finder.LP: "a linear program (OR-Tools' GLOP)",
    Finder.INTEGER_PROGRAM: "a search for the best separator",
    Finder.FIT: "fitting the labelled examples",
    Finder.WIDEST_MARGIN: "widening the margin",
    Finder.NEAREST_POINT: "non-negative least squares",
    Finder.INTERIOR_POINT: "an interior-point method",
    Finder.SPECTRAL: "iterating on the Walsh–Hadamard transform",
    Finder.SIMPLEX: "the simplex method",
    Finder.RATIONAL: "a search in rational arithmetic",
    Finder.DECISION_LIST: "building a decision list",
    Finder.STRUCTURE: "reading the concept's structure",
    Finder.TRADE: "a search for two against two",
}


def found_by(method: str | None) -> list[str]:
    """A sentence on what proposed a proof, if that is on record."""
    return [] if method is None else [f"Found by {_METHODS.get(method, quote(method))}, and checked exactly."]


def example_noun(space: Space) -> str:
    """What the examples that an answer names are called."""
    return "line" if space.tabular else "point"


def examples_text(names: Sequence[int | str], most: int) -> str:
    """List lines by their numbers, or points by their text."""
    noun = "point" if isinstance(names[0], str) else "line"
    return f"{noun}{'s' * (len(names) > 1)} {listed(names, most)}"


def set_aside_text(answer: Answer) -> str:
    """Say which examples the majority rule set aside."""
    return f"{count(len(answer.set_aside), example_noun(answer.space))} set aside"


def posterior_rule(model: PosteriorClassifier) -> str:
    """How the probabilities follow from the polynomial p."""
    scale = f"{model.scale:g}".replace("-", "−")
    floor = f"; a share {model.floor:g} of the probability is then spread evenly" * bool(model.floor)
    if len(model.classes) != 2:
        return f"P(class | x) is proportional to exp({scale} · p), where p is that class's polynomial{floor}"
    positive = f"class {model.classes[1]!r}" if model.space.tabular else "the positive class"
    return f"the log-odds of {positive} are {scale} times the polynomial{floor}"


def calibration_text(answer: Answer) -> str:
    return f"The probabilities are {'not ' * (answer.held_out is None)}fitted on held-out rows."


def headline(answer: Answer) -> str:
    """Return an answer's verdict in one line."""
    if answer.status is Status.ERROR:
        return f"Error: {answer.message}"
    return _verdict(answer) + f" ({set_aside_text(answer)})" * bool(answer.set_aside)


def _verdict(answer: Answer) -> str:
    question, solved = answer.question, answer.status is Status.SOLVED
    if answer.status is Status.UNDECIDED:
        return f"Undecided: {answer.reason}"
    if answer.conflicts and not solved:
        return "Inseparable: the same values carry different labels, so no degree will do"
    if answer.wrong:
        return f"Degree {answer.degree} separates all but {_given_up(answer)}"
    if question.model is Model.TAN:
        return f"Tree-augmented naive Bayes {'can' if solved else 'cannot'} recognise this"
    if question.model is Model.GAUSSIAN:
        rung = answer.rung if solved else None
        return (
            f"k = {answer.degree}: {RUNGS[rung]}" if rung else "No Gaussian classifier can separate these rows"
        )
    if question.all_degrees:
        return f"Over all degrees, the best separator found has degree {answer.degree}"
    if question.terms is not None:
        return "These terms are enough" if solved else "These terms are not enough"
    if question.degree is not None:
        return f"Degree {question.degree} is {'enough' if solved else 'not enough'}"
    return f"k = {answer.degree}: {_meaning(answer)}"


def _given_up(answer: Answer) -> str:
    """With counts, a line stands for several rows, and it is rows that the objective counts."""
    if answer.objective is None or answer.objective.value == len(answer.wrong):
        return f"{len(answer.wrong):,}"
    return f"{count(answer.objective.value, 'row')}, on {count(len(answer.wrong), 'line')}"


def _meaning(answer: Answer) -> str:
    k = answer.degree
    if k == 0:
        return "no variable is needed, as no two labels differ"
    if not answer.space.finite:
        return (
            "a linear classifier can separate these rows"
            if k == 1
            else f"no linear classifier can separate these rows; a polynomial of degree {k} can"
        )
    if k == 1:
        return "naive Bayes can recognise this"
    joined = "pairs of variables" if k == 2 else f"up to {k} variables at a time"
    return f"naive Bayes cannot recognise this; it takes a classifier that joins {joined}"


def bounds_text(answer: Answer) -> str:
    """Return the proved bounds on an answer's least degree."""
    return range_text(*answer.bounds)


def range_text(lower: int, upper: int | None) -> str:
    """Write bounds on k. `upper` is None if none is proved."""
    return f"k ≥ {lower}" if upper is None else f"k = {lower}" if lower == upper else f"{lower} ≤ k ≤ {upper}"


def optimum_scope(answer: Answer, objective: Objective) -> str:
    """Which separators an optimum is compared with, such as "at degree 2"."""
    if answer.question.all_degrees:
        return "over all degrees"
    return f"at degree {objective.degree}" if answer.question.terms is None else "on these terms"


def found_nothing(errors: Sequence[Objective], entry: Objective) -> bool:
    """Whether an order's errors are just those of a lower one, because its own search did not get far."""
    return not entry.optimal and any(
        each.degree < entry.degree and each.value == entry.value for each in errors
    )


def is_sample(concept: Concept) -> bool:
    """Whether some point of the space has no label."""
    if isinstance(concept, Table):
        cells = math.prod(map(float, concept.space.sizes))  # a float, as there may be a million columns
        return not 0 < cells <= len(concept.labels) or len(np.unique(concept.point_ids)) < cells
    return isinstance(concept, TruthTable) and not concept.labels.all()


def contents(concept: Concept) -> str:
    if isinstance(concept, Table):
        rows = f"{count(len(concept.labels), 'row')} of {count(len(concept.columns), 'column')}"
        return rows if concept.counts is None else f"{rows}, whose counts add up to {total(concept.counts):,}"
    variables = count(len(concept.variables), "variable")
    if concept.variables:
        variables += f": {listed(concept.variables)}"
    if not isinstance(concept, TruthTable):
        return variables
    positive, negative = int((concept.labels > 0).sum()), int((concept.labels < 0).sum())
    unlabelled = len(concept.labels) - positive - negative - len(concept.conflicts)
    return f"{variables}; points: {positive:,} positive, {negative:,} negative, {unlabelled:,} unlabelled"


def ruled_out(answer: Answer, witness: Witness) -> tuple[str, str]:
    """What the witness is against, and the terms that it balances."""
    if witness.degree is None and answer.question.model is Model.GAUSSIAN:
        return "Gaussian naive Bayes", "the constant, each column and each square"
    if witness.degree is None:
        return "these terms", "the constant and each of the terms"
    products = f"each product of up to {witness.degree} variables"
    terms = ("the constant", "the constant and each variable", f"the constant and {products}")
    return f"degree {witness.degree}", terms[min(witness.degree, 2)]


def witness_reason(answer: Answer, witness: Witness) -> str:
    """Say why a witness rules out its degree or terms."""
    terms = ruled_out(answer, witness)[1]
    these = f"these {count(len(witness.weights), example_noun(answer.space))}"
    if witness.degree == 0:
        return f"A constant cannot tell {these} apart."
    if witness.rivals is None:
        return (
            f"With the weights shown, {these} give both classes the same total for {terms}, and so for any "
            "polynomial made of them. A separator would total above 0 on one class and below 0 on the other."
        )
    return (
        f"Count each of {these}, with its weight, for its own class and against its rival. Then every "
        f"class totals 0 for {terms}, so no polynomials made of them put every line ahead of its rival."
    )


def signed_terms(space: Space, items: Iterable[tuple[Term, int]]) -> list[str]:
    """Write weighted terms as pieces such as `−1`, `+ 2·a` and `− a·b`, to be joined by spaces."""
    pieces: list[str] = []
    for term, weight in items:
        size = whole(abs(weight))
        product = (
            size if not term else space.describe(term) if size == "1" else f"{size}·{space.describe(term)}"
        )
        if weight:
            pieces.append(f"{'−' if weight < 0 else '+'} {product}" if pieces else "−" * (weight < 0) + product)
    return pieces or ["0"]


def axis_value(space: Space, axis: int, value: int) -> str:
    """One value of an encoded point, as the user wrote it."""
    return str(value) if space.columns is None else column_value(space.columns[axis], value)


def rows_text(columns: Sequence[Column] | None, rows: Ints) -> list[list[str]]:
    """Write encoded points as the user wrote them. A missing number is called that, though its cell holds 0."""
    if columns is None:
        return [list(map(str, row)) for row in rows.tolist()]
    texts = [list(map(column_value, columns, row)) for row in rows.tolist()]
    for row, axis in np.argwhere(missing_cells(columns, rows)).tolist():
        texts[row][axis] = "missing"
    return texts


def column_value(column: Column, code: int) -> str:
    """Write an encoded cell as the user wrote it."""
    if not column.numeric:
        return column.levels[code]
    with exact_decimals():
        return f"{Decimal(code).scaleb(-column.places).normalize():f}"


def real(number: float | Decimal) -> str:
    """Write a number to five significant digits."""
    return f"{number:.5g}".replace("-", "−")


def whole(number: int, separator: str = "") -> str:
    """An integer in full, unless it is too long to read."""
    text = format(number, separator) if abs(number) < 10**_MOST_DIGITS else f"≈{Decimal(number):.6e}"
    return text.replace("-", "−")


def class_name(answer: Answer, label: int) -> str:
    """Return the name of a class, given its index."""
    return str(answer.classes[label]) if answer.space.tabular else ("negative", "positive")[label]


def class_phrase(answer: Answer, label: int) -> str:
    """The class as it reads in a sentence, where a bare name such as 0 would not."""
    name = class_name(answer, label)
    return f"class {name!r}" if answer.space.tabular else name


def sentences(notes: tuple[str, ...]) -> list[str]:
    """Turn notes into sentences, each with a capital and a full stop."""
    return [f"{note}." if note[-1:].isalnum() else note for note in notes]


def capital(text: str) -> str:
    """Put the first letter in upper case."""
    return text[:1].upper() + text[1:]


def axis_name(space: Space, axis: int) -> str:
    """Return the name of a variable, column or group."""
    return space.describe((axis,)) if space.grouped else space.variables[axis]
