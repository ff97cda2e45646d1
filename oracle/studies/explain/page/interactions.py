"""Pictures of the separating polynomial: which variables its terms join, and their weights."""

import math
from collections import Counter
from itertools import combinations, groupby

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, largest
from oracle.base.wording import count, listed, shorten
from oracle.concepts.missing import indicators
from oracle.concepts.space import Space
from oracle.concepts.terms import Term
from oracle.report.markup import Content, Html, tag
from oracle.report.phrases import GROUPS_LEGEND, axis_name, class_phrase, whole
from oracle.studies.explain.page.widgets import (
    MOST_ROWS,
    Card,
    card,
    class_key,
    colour,
    drawing,
    gauge,
    note,
    row,
    span,
    svg_text,
    table,
)

_MOST_NODES = 24
_MOST_LEVEL_LABELS = 12
_WIDTH = 420
_LETTER = 7.4
"""About how wide a letter of a label is."""

Pair = tuple[int, int]
Place = tuple[float, float]

_SHOWN = 12
_UNRANKED = "Terms that mark a missing number come last, as their weights depend on its being read as 0."


def interactions_card(answer: Answer) -> Card | None:
    """Draw a graph that joins two variables if some term of the polynomial holds both."""
    if answer.polynomial is None or not answer.polynomial.degree:
        return None
    strengths = _strengths(answer.space, answer.polynomial)
    pairs = {pair: weight for pair, weight in strengths.items() if pair[0] != pair[1]}
    own = Counter({first: weight for (first, second), weight in strengths.items() if first == second})
    axes = sorted(axis for axis, _ in own.most_common(_MOST_NODES))
    what = "column" if answer.space.tabular else "group" if answer.space.groups else "variable"
    if pairs:
        lead = f"{count(len(pairs), 'pair')} of {what}s {'share' if len(pairs) > 1 else 'shares'} a term."
    elif answer.space.groups and answer.polynomial.degree > 1:
        lead = "No two groups share a term: variables interact only within their group."
    else:
        lead = f"No two {what}s share a term."
    names = {axis: axis_name(answer.space, axis) for axis in axes}
    return card(
        "Interactions",
        f"{lead} Thicker lines carry more weight in this polynomial.",
        _graph(names, pairs, own, lead),
        note(f"These are the {len(axes)} heaviest of {len(own):,}.") if len(own) > len(axes) else None,
    )


def _strengths(space: Space, polynomial: Polynomial) -> dict[Pair, float]:
    """For each pair of axes, and each axis with itself, the weight of the terms that hold it."""
    weights = term_sizes(space, polynomial)
    sizes = np.maximum((weights / max(largest(weights), 1)).astype(float), 1e-30)
    if space.boolean and len(space.variables) < 63:
        joint, masks = np.zeros((len(space.variables),) * 2), polynomial.terms.masks()
        for at in range(0, len(masks), 1 << 16):
            holds = (masks[at : at + (1 << 16), None] >> np.arange(len(joint)) & 1).astype(float)
            joint += (holds.T * sizes[at : at + (1 << 16)]) @ holds
        return {(a, b): float(joint[a, b]) for a, b in np.argwhere(np.triu(joint)).tolist()}
    found: dict[Pair, float] = {}
    for term, size in zip(polynomial.terms, sizes.tolist(), strict=True):
        axes = space.axes_of(term)
        for pair in (*combinations(axes, 2), *zip(axes, axes, strict=True)):
            found[pair] = found.get(pair, 0) + size
    return found


def _graph(names: dict[int, str], pairs: dict[Pair, float], own: Counter[int], description: str) -> Html:
    """Nodes on a circle. Without interactions, spokes from the class show naive Bayes's network instead."""
    labels = {axis: shorten(name, 14) for axis, name in names.items()}
    margin = _LETTER * max(map(len, labels.values())) + 16
    radial = len(names) > _MOST_LEVEL_LABELS
    radius = min(_WIDTH / 2 - margin, 56 + 9 * len(names), 150)
    height = 70 if len(names) <= 2 else round(2 * (radius + (margin if radial else 30)))
    start = math.pi if len(names) <= 2 else -math.pi / 2
    angles = {axis: start + 2 * math.pi * index / len(names) for index, axis in enumerate(names)}
    centre = _WIDTH / 2, height / 2
    places = {axis: _towards(centre, angle, radius) for axis, angle in angles.items()}
    if pairs:
        drawn = [(a, b) for a, b in sorted(pairs, key=pairs.__getitem__) if a in names and b in names]
        lines = [(places[a], places[b], pairs[a, b], f"{names[a]} with {names[b]}") for a, b in drawn]
    else:
        lines = [(centre, places[axis], own[axis], names[axis]) for axis in names]
    hub = None if pairs else (_dot(centre, 22, "hub"), svg_text("class", *centre, "middle"))
    nodes = [
        tag(
            "g",
            tag("title", names[axis]),
            _dot(places[axis], 5.5, "node"),
            _name(places[axis], a, labels[axis], radial),
        )
        for axis, a in angles.items()
    ]
    return drawing(_WIDTH, height, f"Interaction graph. {description}", _lines(lines), hub, nodes)


def _lines(lines: list[tuple[Place, Place, float, str]]) -> Content:
    peak, widest = max((line[2] for line in lines), default=1), 5 if len(lines) <= 30 else 2.5
    return [
        tag(
            "path",
            tag("title", title),
            d=f"M{start[0]} {start[1]}L{end[0]} {end[1]}",
            class_="edge",
            stroke_width=f"{0.7 + (widest - 0.7) * weight / peak:.1f}",
            opacity=f"{0.3 + 0.55 * weight / peak:.2f}",
        )
        for start, end, weight, title in lines
    ]


def _towards(place: Place, angle: float, distance: float) -> Place:
    return round(place[0] + distance * math.cos(angle), 1), round(place[1] + distance * math.sin(angle), 1)


def _dot(place: Place, radius: float, kind: str) -> Html:
    return tag("circle", cx=place[0], cy=place[1], r=radius, class_=kind)


def _name(node: Place, angle: float, text: str, radial: bool) -> Html:
    side = math.cos(angle)
    if not radial:
        anchor = "middle" if abs(side) < 0.05 else "start" if side > 0 else "end"
        return svg_text(text, *_towards(node, angle, 17 if anchor == "middle" else 13), anchor)
    place, left = _towards(node, angle, 11), side < -0.01
    turn = f"rotate({math.degrees(angle) - 180 * left:.1f} {place[0]} {place[1]})"
    return svg_text(text, *place, "end" if left else "start", transform=turn)


def weights_card(answer: Answer) -> Card | None:
    """Draw the polynomial's weights as bars either side of zero."""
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
