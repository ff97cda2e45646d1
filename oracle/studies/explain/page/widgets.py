"""The pieces that the page's figures share. Bars are table cells, so they reflow and can be read aloud."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from oracle.answers.answer import Answer
from oracle.report.markup import Content, Html, tag
from oracle.report.phrases import class_name

MOST_ROWS = 200
"""No table on the page is longer."""

_COLOURS = 8


@dataclass(frozen=True, slots=True)
class Card:
    """A figure under its title. A `wide` one has a row of the page to itself; the others go in pairs."""

    content: Html
    wide: bool


def card(title: str, lead: str | None, *content: Content, wide: bool = False) -> Card:
    """Return a titled box of the page."""
    opening = tag("h3", title), tag("p", lead, class_="lead") if lead else None
    return Card(tag("section", opening, content, class_="card wide" if wide else "card"), wide)


def card_rows(*cards: Card | None) -> Html | None:
    """Arrange cards in rows."""
    present = sorted(filter(None, cards), key=lambda one: one.wide)
    return tag("div", (one.content for one in present), class_="cards") if present else None


def note(*text: Content) -> Html:
    """Return a remark in small print."""
    return tag("p", text, class_="note")


def scrolling(label: str, content: Content) -> Html:
    """A box that scrolls sideways on a narrow screen, by keyboard too."""
    return tag("div", content, class_="scroll", role="group", aria_label=label, tabindex=0)


def table(
    label: str,
    head: Sequence[Content],
    rows: Sequence[Html],
    kind: str,
    shown: int = MOST_ROWS,
    figures: Iterable[str] = (),
) -> Content:
    """The first `shown` rows, with any others folded away beneath.

    `kind` is the table's CSS class. Its gauges leave room for a number as long as the longest of `figures`.
    """
    room = f"--digits:{max(map(len, figures), default=5)}ch"

    def part(some: Sequence[Html]) -> Html:
        header = tag("thead", tag("tr", (tag("th", cell, scope="col") for cell in head)))
        return scrolling(label, tag("table", header, tag("tbody", some), class_=kind, style=room))

    if len(rows) <= shown + 2:
        return part(rows)
    more = tag("details", tag("summary", f"{len(rows) - shown:,} more"), part(rows[shown:]), class_="more")
    return part(rows[:shown]), more


def row(name: Content, *cells: Content) -> Html:
    return tag("tr", tag("th", name, scope="row"), (tag("td", cell) for cell in cells))


def span(start: float, end: float, kind: str) -> Html:
    """A stretch of a track, which runs from 0 to 1."""
    low, high = sorted((start, end))
    return tag("i", class_=kind, style=f"left:{100 * low:.1f}%;width:{100 * (high - low):.1f}%")


def mark(place: float) -> Html:
    """Return the mark that stands for a class."""
    return span(place, place, "mark")


def gauge(value: str, *spans: Html | None, kind: str = "") -> Html:
    """A number beside the bar that draws it."""
    track = tag("span", spans, class_="track", aria_hidden="true")
    return tag("span", tag("span", value, class_="value"), track, class_=f"gauge {kind}".strip())


def colour(label: int) -> str:
    """The style of a class. The first two are those of negative and positive."""
    return f"c{label % _COLOURS}"


def class_key(answer: Answer, label: int) -> Html:
    """Return the key to the classes' marks."""
    return tag("span", class_name(answer, label), class_=f"key {colour(label)}")


def drawing(width: int, height: int, description: str, *shapes: Content) -> Html:
    """Return an SVG picture."""
    return tag("svg", shapes, viewBox=f"0 0 {width} {height}", role="img", aria_label=description)


def svg_text(
    words: str, x: float, y: float, anchor: str, kind: str | None = None, transform: str | None = None
) -> Html:
    """A label in a drawing, centred vertically on y."""
    return tag("text", words, x=x, y=y, dy="0.35em", text_anchor=anchor, class_=kind, transform=transform)
