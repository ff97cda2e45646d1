"""A polynomial for people: in the user's names, as a weighted vote, or in the form that Jaeger (2003) uses."""

import math
from collections import Counter
from itertools import groupby, islice

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Minimise
from oracle.base.arithmetic.integers import largest
from oracle.base.wording import count, listed
from oracle.check.optimum.measures import quota_form
from oracle.concepts.space import Space
from oracle.report.phrases import GROUPS_LEGEND, found_by, signed_terms, whole
from oracle.report.terminal.layout import MOST_ROWS, Block, Run, Section, TextTable
from oracle.search.grid.counts import ungrouped_polynomial

_MOST_TERMS = 64
_SAMPLE_TERMS = 12
_SHORTEST_RUN = 4


def one_line(answer: Answer, most_terms: int) -> str:
    """The polynomial whole if it is short, else only its size."""
    polynomial = answer.polynomial
    if polynomial is None:
        return ""
    if len(polynomial.terms) > most_terms or polynomial.weights.ndim == 2:
        return count(len(polynomial.terms), "term")
    if vote := weighted_vote(answer):
        return _brackets(*vote)
    return " ".join(signed_terms(answer.space, polynomial.items()))


def polynomial_sections(answer: Answer, paper_form: bool) -> list[Section]:
    """Show an answer's separating polynomial."""
    space, polynomial = answer.space, answer.polynomial
    if polynomial is None:
        return []
    if polynomial.weights.ndim == 2:
        return [Section("Polynomials", [*_per_class(answer, polynomial), *found_by(polynomial.method)])]
    sections = []
    if vote := weighted_vote(answer):
        sections.append(Section("As a weighted vote, [quota; weights]", _vote_blocks(space, *vote)))
    elif with_quota := _with_quota(answer):
        sections.append(Section("As weights and a quota", ["Positive exactly when", with_quota]))
    remarks = [GROUPS_LEGEND] if space.grouped else _unused(space, polynomial)
    remarks += found_by(polynomial.method)
    sections.append(Section("Polynomial", [_sign_rule(answer), *_terms_blocks(space, polynomial), *remarks]))
    if answer.sign_polynomial is not None:
        blocks = _terms_blocks(space, answer.sign_polynomial)
        sections.append(
            Section("In the ±1 basis", ["Here each variable is +1 if true and −1 if false:", *blocks])
        )
    if paper_form:
        sections.append(Section("In the paper's form, Σ a·x ≤ b", _paper_blocks(space, polynomial)))
    return sections


def _exceptions(answer: Answer) -> str:
    parts = ["those set aside"] * bool(answer.set_aside) + ["the errors"] * bool(answer.wrong)
    return f", but for {' and '.join(parts)}" if parts else ""


def _sign_rule(answer: Answer) -> str:
    rest = _exceptions(answer)
    if not answer.space.tabular:
        return f"Above 0 on every positive point and below 0 on every negative one{rest}:"
    if len(answer.classes) == 1:
        return "With one class, any constant will do:"
    return f"Above 0 on every row of class {answer.classes[1]!r} and below 0 on every other{rest}:"


def _unused(space: Space, polynomial: Polynomial) -> list[str]:
    """A sentence on the variables that no term uses, such as a game's dummies, if every term is shown."""
    if len(polynomial.terms) > _MOST_TERMS or not polynomial.degree:
        return []
    used = {axis for term, weight in polynomial.items() if weight for axis in space.axes_of(term)}
    idle = [name for i, name in enumerate(space.variables) if i not in used]
    return [f"It has no need of {listed(idle)}."] if idle else []


def _terms_blocks(space: Space, polynomial: Polynomial) -> list[Block]:
    if len(polynomial.terms) <= _MOST_TERMS:
        return [Run(signed_terms(space, polynomial.items()))]
    first = zip(polynomial.terms[:_SAMPLE_TERMS], polynomial.weights[:_SAMPLE_TERMS].tolist(), strict=True)
    return [Run([*signed_terms(space, first), "+ …"]), _size(polynomial)]


def _size(polynomial: Polynomial) -> str:
    by_degree = np.bincount(polynomial.terms.degrees())
    spread = ", ".join(f"{terms:,} of degree {d}" for d, terms in enumerate(by_degree) if terms and d)
    return (
        f"It has {count(len(polynomial.terms), 'term')} ({spread}), with weights up to "
        f"{whole(largest(polynomial.weights))}; --json gives them all."
    )


def _per_class(answer: Answer, polynomial: Polynomial) -> list[Block]:
    shown = polynomial.terms[:MOST_ROWS]
    rows = [
        [answer.space.describe(term), *map(whole, weights)]
        for term, weights in zip(shown, polynomial.weights.T[:MOST_ROWS].tolist(), strict=True)
    ]
    omitted = len(polynomial.terms) - len(shown)
    rest = _exceptions(answer)
    return [
        f"Each class has a column of weights. On every row, the true class's sum is the largest{rest}:",
        TextTable(["term", *map(str, answer.classes)], rows, left=1, omitted=omitted),
        *([_size(polynomial)] if omitted else []),
    ]


def _paper_blocks(space: Space, polynomial: Polynomial) -> list[Block]:
    a, b = polynomial.paper_form()
    pieces = signed_terms(space, islice(a.items(), _MOST_TERMS)) + ["+ …"] * (len(a) > _MOST_TERMS)
    return ["Positive exactly when", Run([*pieces, f"≤ {whole(b)}"])]


def weighted_vote(answer: Answer) -> tuple[int, list[int]] | None:
    """Show least weights at degree 1 as a vote: the quota, and a weight for each variable or level.

    An integer polynomial c + Σ w·x is above 0 exactly when Σ w·x ≥ 1 − c. Dividing by the weights'
    common factor undoes the doubling that keeps the polynomial away from 0.
    """
    space, polynomial = answer.space, answer.polynomial
    if answer.question.minimise is not Minimise.WEIGHTS or polynomial is None:
        return None
    if polynomial.degree != 1 or polynomial.weights.ndim == 2 or not space.finite:
        return None
    if answer.sign_polynomial is not None:  # its weights are the ones that were counted
        return None
    given = Counter(dict(ungrouped_polynomial(space, polynomial).items()))
    quota = 1 - given[()]
    weights = [given[factor,] for factor in range(len(space.ungrouped.factors))]
    divisor = math.gcd(*weights)
    return -(-quota // divisor), [weight // divisor for weight in weights]


def _with_quota(answer: Answer) -> Run | None:
    """For least weights on 0/1 terms, the inequality whose weights were summed.

    The polynomial has twice those.
    """
    polynomial = answer.polynomial
    if answer.question.minimise is not Minimise.WEIGHTS or answer.objective is None or answer.sign_polynomial:
        return None
    if polynomial is None or not polynomial.degree:
        return None
    weights, quota = quota_form(answer.space, polynomial)
    pieces = signed_terms(answer.space, islice(weights.items(), _MOST_TERMS))
    return Run([*pieces, *["+ …"] * (len(weights) > _MOST_TERMS), f"≥ {whole(quota)}"])


def _runs(weights: list[int]) -> list[str]:
    texts: list[str] = []
    for weight, run in groupby(weights):
        length = len(list(run))
        texts += [f"{whole(weight)} × {length}"] if length >= _SHORTEST_RUN else [whole(weight)] * length
    return texts


def _brackets(quota: int, weights: list[int]) -> str:
    return f"[{whole(quota)}; {', '.join(_runs(weights))}]"


def _vote_blocks(space: Space, quota: int, weights: list[int]) -> list[Block]:
    used = [((factor,), weight) for factor, weight in enumerate(weights) if weight]
    named = signed_terms(space.ungrouped, used[:_MOST_TERMS])
    return [
        Run(_brackets(quota, weights).replace(", ", ",\n").split("\n")),
        "That is, positive exactly when",
        Run([*named, *["+ …"] * (len(used) > _MOST_TERMS), f"≥ {whole(quota)}"]),
    ]
