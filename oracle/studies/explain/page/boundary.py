"""The rows of a table with numeric columns, drawn over the regions that its polynomial gives each class.

A plane through a table's numeric columns on which to draw its rows and its polynomial's regions.

Two columns span the plane. Any others follow their least-squares fit to those two, so the plane passes as
near the rows as it can. This is only a picture, so floating point will do.
"""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, compress

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Floats, Ints, largest
from oracle.base.wording import count, shorten
from oracle.concepts.kinds import Concept
from oracle.concepts.missing import missing_cells
from oracle.concepts.table import Table
from oracle.report.markup import Content, Html, tag
from oracle.report.phrases import class_name
from oracle.studies.explain.page.widgets import Card, card, colour, drawing, note, svg_text

_CANDIDATES = 8

_MOST_POINTS = 1500
_WIDTH, _HEIGHT = 420, 330
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 412, 6, 286
_SAMPLES, _STRIPS = 90, 2 * (_BOTTOM - _TOP)
_LARGEST_MARK, _SMALLEST_MARK = 4, 0.7
_MARKERS = (
    ("m-{0} 0a{0} {0} 0 1 0 {1} 0a{0} {0} 0 1 0-{1} 0", (3, 6)),
    ("m-{0}-{0}h{1}v{1}h-{1}z", (2.7, 5.4)),
    ("m0-{0} {1} {2}h-{3}z", (3.8, 3.6, 6.4, 7.2)),
    ("m0-{0} {0} {0}-{0} {0}-{0}-{0}z", (3.8,)),
    ("m0 {0} {1}-{2}h-{3}z", (3.8, 3.6, 6.4, 7.2)),
)
"""Each shape's path, and the lengths that go into it at size 1."""

_Place = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane through a table's rows, to draw on. `fit` takes (1, x, y) to a value for every column."""

    axes: tuple[int, ...]
    fit: Floats

    @classmethod
    def through(cls, values: Floats, axes: tuple[int, ...]) -> Plane:
        fit = np.linalg.lstsq(np.column_stack([np.ones(len(values)), values[:, axes]]), values)[0]
        fit[:, axes] = np.eye(len(axes) + 1)[:, 1:]
        return cls(axes, fit)

    def scores(self, polynomial: Polynomial, places: Floats) -> Floats:
        """Each class's score (columns) at each place on the plane (rows). Every column must be numeric."""
        points, weights = self.fit[0] + places @ self.fit[1:], np.atleast_2d(polynomial.weights)
        scaled = (weights / largest(weights)).astype(float)
        scores = np.zeros((len(points), len(weights)))
        for term, column in zip(polynomial.terms, scaled.T, strict=True):
            scores += np.outer(points[:, list(term)].prod(axis=1), column)
        return scores if len(weights) > 1 else np.column_stack([-scores, scores])

    def misplaced(self, polynomial: Polynomial, values: Floats, labels: Ints) -> int:
        """How many rows are drawn in another class's region."""
        return int((self.scores(polynomial, values[:, self.axes]).argmax(axis=1) != labels).sum())


def real_values(table: Table, rows: Ints) -> Floats | None:
    """Return these rows as the user wrote them, unless a column is too large or too small to draw.

    A missing number is NaN.
    """
    units = np.array([Fraction(1, 10**column.places) for column in table.columns])
    values = table.values[rows].astype(object) * units
    peaks = np.abs(values).max(axis=0)
    if not all(not peak or 1e-100 < peak < 1e100 for peak in peaks):
        return None
    return np.where(missing_cells(table.columns, table.values[rows]), np.nan, values.astype(float))


def telling_columns(values: Floats, labels: Ints, weights: Floats, numeric: list[int]) -> list[int]:
    """The few columns that best tell the classes apart, best first.

    Each is judged by the share of its variance that lies between the classes, in the rows that have a value,
    times the share of rows that do.
    """

    def telling(column: int) -> float:
        known = ~np.isnan(values[:, column])
        if not known.any():
            return -1
        own, shares = labels[known], weights[known] / weights.sum()
        centred = values[known, column] - np.average(values[known, column], weights=shares)
        sizes, sums = np.bincount(own, shares), np.bincount(own, shares * centred)
        between = (sums[sizes > 0] ** 2 / sizes[sizes > 0]).sum()
        return float(shares.sum() * between / max(shares @ centred**2, between + np.finfo(float).tiny))

    return sorted(numeric, key=telling, reverse=True)[:_CANDIDATES]


def best_plane(values: Floats, labels: Ints, columns: list[int], polynomial: Polynomial) -> Plane:
    """The plane of the two of these columns that give the most faithful picture. No value may be missing."""
    pairs = combinations(columns, min(2, len(columns)))
    planes = (Plane.through(values, tuple(sorted(axes))) for axes in pairs)
    return min(planes, key=lambda plane: plane.misplaced(polynomial, values, labels))


@dataclass(frozen=True)
class _Scale:
    """Takes values from `low` to `high` to positions from `start` to `end`."""

    low: float
    high: float
    start: int
    end: int

    @classmethod
    def around(cls, values: Floats, start: int, end: int) -> _Scale:
        room = 0.07 * (float(np.ptp(values)) or abs(float(values[0])) or 1)
        return cls(values.min() - room, values.max() + room, start, end)

    def position(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def ticks(self) -> list[float]:
        rough = (self.high - self.low) / 7
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        return [index * step for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def boundary_card(answer: Answer, concept: Concept) -> Card | None:
    """Draw the rows, and the boundary between their classes."""
    numeric = list(answer.space.numeric_axes)
    if not isinstance(concept, Table) or not numeric or len(numeric) < min(2, len(concept.columns)):
        return None
    total = len(concept.labels)
    rows = np.sort(np.random.default_rng(0).permutation(total)[:_MOST_POINTS])
    values, labels = real_values(concept, rows), concept.labels[rows]
    if values is None:
        return None
    counts = np.ones(len(rows), np.int64) if concept.counts is None else concept.counts[rows]
    weights = np.maximum((counts / largest(counts)).astype(float), 1e-100)
    columns = telling_columns(values, labels, weights, numeric)
    sliced = _slice(answer, values, labels, columns)
    axes = list(sliced[0].axes) if sliced else sorted(columns[:2])
    missing = np.isnan(values[:, axes])
    drawn = ~missing.any(axis=1)
    if not drawn.any():
        return None
    values, labels, weights = values[drawn], labels[drawn], weights[drawn]
    names = [concept.variables[axis] for axis in axes]
    heights = values[:, axes[1]] if len(axes) == 2 else labels + np.linspace(-0.3, 0.3, len(labels))
    across, up = _Scale.around(values[:, axes[0]], _LEFT, _RIGHT), _Scale.around(heights, _BOTTOM, _TOP)
    places = [(across.position(x), up.position(y)) for x, y in zip(values[:, axes[0]], heights, strict=True)]
    marks = _marks(places, labels, weights)
    title = "Decision boundary" if sliced else "The rows"
    picture = drawing(
        _WIDTH,
        _HEIGHT,
        f"{title}, by {' and '.join(names)}",
        _regions(*sliced, across, up) if sliced else None,
        _axes(names, across, up),
        [_markers(label, own, size) for (size, label), own in marks.items()],
    )
    lead = ["Shading shows the class that the classifier chooses."] * bool(sliced)
    lead += ["A larger mark stands for more rows."] * (len({size for size, _ in marks}) > 1)
    hidden, gapped = sum(counts[~drawn].tolist()), " or ".join(compress(names, map(any, missing.T)))
    return card(
        title,
        " ".join(lead) or "Marks show where the rows of each class lie.",
        picture,
        tag("p", (_key(answer, label) for label in range(len(answer.classes))), class_="legend"),
        _slice_note(*sliced, values, labels) if sliced else None,
        note(f"A sample of {len(rows):,} of the {total:,} rows.") if total > len(rows) else None,
        note(f"Not drawn: {count(hidden, 'row')} in which {gapped} is missing.") if hidden else None,
    )


def _slice(answer: Answer, values: Floats, labels: Ints, columns: list[int]) -> tuple[Plane, Polynomial] | None:
    """The plane on which to shade the polynomial's regions, if they can be drawn."""
    polynomial = answer.polynomial
    if polynomial is None or not answer.degree or not answer.space.all_numeric:
        return None
    if polynomial.degree * math.log10(np.abs(values).max() or 1) > 200:
        return None  # its terms would overflow
    plane = best_plane(values, labels, columns, polynomial)
    if values.shape[1] <= 2 and plane.misplaced(polynomial, values, labels):
        return None  # the plane is the whole space, so rounding has spoilt the picture
    return plane, polynomial


def _marks(places: list[_Place], labels: Ints, weights: Floats) -> dict[tuple[float, int], list[_Place]]:
    """The places of the marks of each size and class. Area grows with the rows at a place.

    The largest come first, so that a class is not hidden by a commoner one at the same place.
    """
    piles: dict[tuple[_Place, int], float] = defaultdict(float)
    for place, label, weight in zip(places, labels.tolist(), weights.tolist(), strict=True):
        piles[place, label] += weight
    unit = max(min(piles.values()), max(piles.values()) / _LARGEST_MARK**2)
    marks = defaultdict(list)
    for (place, label), weight in piles.items():
        marks[max(round(math.sqrt(weight / unit), 1), _SMALLEST_MARK), label].append(place)
    return dict(sorted(marks.items(), key=lambda entry: (-entry[0][0], entry[0][1])))


def _slice_note(plane: Plane, polynomial: Polynomial, values: Floats, labels: Ints) -> Html | None:
    if values.shape[1] <= 2:
        return None
    text = f"A slice through {values.shape[1]} columns: the others follow their best linear fit to these two."
    if astray := plane.misplaced(polynomial, values, labels):
        text += f" The slice puts {count(astray, 'row')} on the wrong side; the classifier puts none there."
    return note(text)


def _regions(plane: Plane, polynomial: Polynomial, across: _Scale, up: _Scale) -> Content:
    """Each class's region as thin horizontal strips, which end where its lead over the others falls to 0."""
    x, y = np.meshgrid(np.linspace(across.low, across.high, _SAMPLES), np.linspace(up.high, up.low, _STRIPS))
    places = np.column_stack([x.ravel(), y.ravel()])[:, : len(plane.axes)]
    scores = plane.scores(polynomial, places).reshape(_STRIPS, _SAMPLES, -1)
    leads = (scores[..., c] - np.delete(scores, c, axis=2).max(axis=2) for c in range(scores.shape[2]))
    return [tag("path", d=_strips(lead), class_=f"region {colour(c)}") for c, lead in enumerate(leads)]


def _strips(lead: Floats) -> str:
    pitch, height, commands = (_RIGHT - _LEFT) / (_SAMPLES - 1), (_BOTTOM - _TOP) / _STRIPS, []
    for strip, values in enumerate(lead):
        at = np.flatnonzero(np.diff(values > 0))
        crossings = _LEFT + pitch * (at + values[at] / (values[at] - values[at + 1]))
        ends = [_LEFT] * bool(values[0] > 0) + crossings.tolist() + [_RIGHT] * bool(values[-1] > 0)
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            commands.append(f"M{start:.1f} {_TOP + strip * height:g}H{end:.1f}v{height:g}H{start:.1f}z")
    return "".join(commands)


def _axes(names: list[str], across: _Scale, up: _Scale) -> Content:
    xs, ys = across.ticks(), up.ticks() if len(names) == 2 else []
    rules = [f"M{across.position(x)} {_TOP}V{_BOTTOM}" for x in xs]
    rules += [f"M{_LEFT} {up.position(y)}H{_RIGHT}" for y in ys]
    middle, turn = -(_TOP + _BOTTOM) / 2, "rotate(-90)"
    return (
        tag("path", d="".join(rules) + f"M{_LEFT} {_TOP}H{_RIGHT}V{_BOTTOM}H{_LEFT}z", class_="rule"),
        [svg_text(f"{x:g}", across.position(x), _BOTTOM + 12, "middle", "tick") for x in xs],
        [svg_text(f"{y:g}", _LEFT - 6, up.position(y), "end", "tick") for y in ys],
        svg_text(shorten(names[0]), (_LEFT + _RIGHT) / 2, _BOTTOM + 33, "middle"),
        [svg_text(shorten(name, 34), middle, 8, "middle", transform=turn) for name in names[1:]],
    )


def _markers(label: int, places: list[_Place], size: float = 1) -> Html:
    """Classes differ in shape as well as colour."""
    path, lengths = _MARKERS[label % len(_MARKERS)]
    shape = path.format(*(f"{size * length:.3g}" for length in lengths))
    return tag("path", d="".join(f"M{x} {y}{shape}" for x, y in places), class_=f"marker {colour(label)}")


def _key(answer: Answer, label: int) -> Html:
    marker = tag("svg", _markers(label, [(5, 5)]), viewBox="0 0 10 10", aria_hidden="true")
    return tag("span", marker, class_name(answer, label))
