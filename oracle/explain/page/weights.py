"""The separating polynomial's weights, as bars either side of zero."""

import numpy as np

from oracle.answer.answer import Answer
from oracle.answer.markup import Content, Html, tag
from oracle.answer.phrases import class_name, whole
from oracle.concept.integers import largest
from oracle.explain.page.widgets import MOST_ROWS, card, class_key, colour, gauge, note, row, span, table
from oracle.formats.wording import count

_SHOWN = 12


def weights_card(answer: Answer) -> Html | None:
    polynomial = answer.polynomial
    if polynomial is None or not polynomial.degree:
        return None
    weights, classes = np.atleast_2d(polynomial.weights), range(len(answer.classes))
    peak, two = largest(weights), len(weights) == 1
    heaviest = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:MOST_ROWS].tolist()

    def bar(label: int, weight: int) -> Html:
        stretch = span(0.5, 0.5 + weight / peak / 2, f"bar {colour(weight > 0 if two else label)}")
        return gauge("+" * (weight > 0) + whole(weight), stretch if weight else None, kind="signed")

    rows = [
        row(
            answer.space.describe(term) if (term := polynomial.terms[j]) else tag("em", "constant"),
            *(bar(label, weight) for label, weight in enumerate(weights[:, j].tolist())),
        )
        for j in heaviest
    ]
    if two:
        head: list[Content] = ["Term", "Weight"]
        rule = f"A sum above 0 means {class_name(answer, 1)}, and below 0 {class_name(answer, 0)}."
    else:
        head = ["Term", *(class_key(answer, label) for label in classes)]
        rule = "The class with the largest sum wins."
    terms = len(polynomial.terms)
    return card(
        "Weights",
        f"{count(terms, 'term')}, heaviest first. {rule}",
        table("Weights", head, rows, "bars", _SHOWN, [whole(-peak) + " "]),
        note(f"The JSON has the {terms - len(rows):,} lighter terms too.") if terms > len(rows) else None,
        wide=not two,
    )
