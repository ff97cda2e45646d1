"""The separating polynomial's weights, as bars either side of zero."""

from itertools import groupby

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, largest
from oracle.base.wording import count, listed
from oracle.concepts.space import Space
from oracle.concepts.terms import Term
from oracle.report.markup import Content, Html, tag
from oracle.report.phrases import GROUPS_LEGEND, class_phrase, whole
from oracle.studies.explain.missing import indicators
from oracle.studies.explain.page.widgets import (
    MOST_ROWS,
    Card,
    card,
    class_key,
    colour,
    gauge,
    note,
    row,
    span,
    table,
)

_SHOWN = 12
_UNRANKED = "Terms that mark a missing number come last, as their weights depend on its being read as 0."


def weights_card(answer: Answer) -> Card | None:
    polynomial = answer.polynomial
    if polynomial is None or not polynomial.degree:
        return None
    weights = np.atleast_2d(polynomial.weights)
    classes = np.flatnonzero((weights != 0).any(axis=1)).tolist()
    sizes = term_sizes(answer.space, polynomial)
    peak, two = largest(sizes), len(weights) == 1
    heaviest = np.argsort(-sizes, kind="stable")[:MOST_ROWS].tolist()

    def bar(label: int, weight: int, ranked: bool) -> Html:
        kind = f"bar {colour(weight > 0 if two else label)}"
        stretch = span(0.5, 0.5 + weight / peak / 2, kind) if weight and ranked else None
        return gauge("+" * (weight > 0) + whole(weight), stretch, kind="signed")

    rows = [
        row(
            _term(answer.space, polynomial.terms[j]),
            *(bar(label, int(weights[label, j]), sizes[j] > 0) for label in classes),
        )
        for j in heaviest
    ]
    if two:
        head: list[Content] = ["Term", "Weight"]
        rule = f"A sum above 0 means {class_phrase(answer, 1)}."
    else:
        head = ["Term", *(class_key(answer, label) for label in classes)]
        rule = "The class with the largest sum wins."
        if idle := [class_phrase(answer, label) for label in range(len(weights)) if label not in classes]:
            rule += f" The sum is always 0 for {listed(idle)}."
    terms = len(polynomial.terms)
    return card(
        "Weights",
        f"{count(terms, 'term')}, heaviest first. {rule}",
        table("Weights", head, rows, "bars", _SHOWN, [whole(-largest(weights)) + " "]),
        note(f"The JSON has the {count(terms - len(rows), 'lighter term')} too.")
        if terms > len(rows)
        else None,
        note(_UNRANKED) if (sizes == 0)[weights.any(axis=0)].any() else None,
        note(GROUPS_LEGEND) if answer.space.groups else None,
        wide=not two,
    )


def term_sizes(space: Space, polynomial: Polynomial) -> Ints:
    """Each term's largest weight; or 0 if it has an indicator, whose weight depends on what fills the gaps."""
    sizes: Ints = np.abs(np.atleast_2d(polynomial.weights)).max(axis=0)
    if marks := set(indicators(space.columns or ()).values()):
        sizes[[not marks.isdisjoint(space.axes_of(term)) for term in polynomial.terms]] = 0
    return sizes


def _term(space: Space, term: Term) -> Content:
    """Each factor is a box of its own, so that a long product breaks between factors."""
    factors = [space.describe(tuple(run)) for _, run in groupby(term)]
    return [tag("span", "·" * (i > 0) + text, class_="factor") for i, text in enumerate(factors)] or tag(
        "em", "constant"
    )
