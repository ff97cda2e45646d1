"""The separating polynomial's weights, as bars either side of zero."""

from itertools import groupby

import numpy as np

from oracle.answer.answer import Answer
from oracle.arithmetic.integers import largest
from oracle.concept.space import Space
from oracle.concept.terms import Term
from oracle.formats.wording import count, listed
from oracle.report.markup import Content, Html, tag
from oracle.report.page.widgets import MOST_ROWS, Card, card, class_key, colour, gauge, note, row, span, table
from oracle.report.phrases import GROUPS_LEGEND, class_phrase, whole

_SHOWN = 12


def weights_card(answer: Answer) -> Card | None:
    polynomial = answer.polynomial
    if polynomial is None or not polynomial.degree:
        return None
    weights = np.atleast_2d(polynomial.weights)
    classes = np.flatnonzero((weights != 0).any(axis=1)).tolist()
    peak, two = largest(weights), len(weights) == 1
    heaviest = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:MOST_ROWS].tolist()

    def bar(label: int, weight: int) -> Html:
        stretch = span(0.5, 0.5 + weight / peak / 2, f"bar {colour(weight > 0 if two else label)}")
        return gauge("+" * (weight > 0) + whole(weight), stretch if weight else None, kind="signed")

    rows = [
        row(
            _term(answer.space, polynomial.terms[j]),
            *(bar(label, int(weights[label, j])) for label in classes),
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
        table("Weights", head, rows, "bars", _SHOWN, [whole(-peak) + " "]),
        note(f"The JSON has the {count(terms - len(rows), 'lighter term')} too.")
        if terms > len(rows)
        else None,
        note(GROUPS_LEGEND) if answer.space.groups else None,
        wide=not two,
    )


def _term(space: Space, term: Term) -> Content:
    """Each factor is a box of its own, so that a long product breaks between factors."""
    factors = [space.describe(tuple(run)) for _, run in groupby(term)]
    return [tag("span", "·" * (i > 0) + text, class_="factor") for i, text in enumerate(factors)] or tag(
        "em", "constant"
    )
