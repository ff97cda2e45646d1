"""The page's charts: errors, dependent columns, the sizes of models, shuffled labels and held-out errors."""

import math

from oracle.answers.answer import Objective
from oracle.base.wording import amount
from oracle.concepts.kinds import Concept
from oracle.report.findings import errors_text
from oracle.report.markup import Content, Html, tag
from oracle.report.phrases import found_nothing
from oracle.studies.explain.findings import (
    degree_text,
    errors_remarks,
    fits_lead,
    loss_text,
    needed_model,
    order_advice,
    order_name,
    shuffle_tally,
    shuffles_verdict,
    telling_errors,
)
from oracle.studies.explain.page.widgets import (
    Card,
    card,
    drawing,
    gauge,
    mark,
    note,
    row,
    span,
    svg_text,
    table,
)
from oracle.studies.explain.result import CrossValidation, Explanation
from oracle.studies.fit.findings import GAIN_LEGEND, NO_INTERACTION, curved_text, joined_names

_WIDTH, _HEIGHT = 440, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 432, 12, 206


def errors_card(explanation: Explanation, concept: Concept) -> Card | None:
    """Chart the fewest errors at each order."""
    if not (errors := telling_errors(explanation)):
        return None
    peak = max(entry.value for entry in errors)
    rows = [
        row(
            order_name(explanation.answer, entry.degree),
            gauge(errors_text(errors, entry), *([] if found_nothing(errors, entry) else _bars(entry, peak))),
        )
        for entry in errors
    ]
    tabular = explanation.answer.space.tabular
    what, both = ("rows", 0) if tabular else ("labels", len(explanation.answer.conflicts))
    total = amount(2 * both + sum(region.size or 0 for region in explanation.regions))
    remarks = errors_remarks(errors, concept)
    return card(
        "Errors against order",
        f"The fewest of the {total} {what} that any classifier of each order gets wrong.",
        table(
            "Errors against order",
            ["Order", "Errors"],
            rows,
            "bars words",
            figures=["Errors", *(errors_text(errors, entry) for entry in errors)],
        ),
        note(" ".join(remarks)) if remarks else None,
    )


def _bars(entry: Objective, peak: int) -> tuple[Html | None, Html | None]:
    """The errors that are proved, and the rest of those that were found."""
    return (
        span(0, entry.bound / peak, "bar") if entry.bound else None,
        None if entry.optimal else span(entry.bound / peak, entry.value / peak, "bar unproved"),
    )


def gains_card(explanation: Explanation) -> Card | None:
    """Chart the interactions that help on held-out rows, and name the curved columns."""
    if (gains := explanation.interactions) is None:
        return None
    rows = [
        row(joined_names(each), gauge(f"{each.gain:.4f}", span(0, each.gain / gains[0].gain, "bar")))
        for each in gains
    ]
    return card(
        "Interactions that help",
        GAIN_LEGEND if rows else NO_INTERACTION,
        table("Interactions that help", ["Columns", "Gain"], rows, "bars") if rows else None,
        note(curved_text(explanation.curved)) if explanation.curved else None,
        wide=True,
    )


def dependence_card(explanation: Explanation) -> Card | None:
    """Chart the pairs of columns that depend most on each other, given the class."""
    pairs, names = explanation.dependences, explanation.answer.variables
    if not pairs:
        return None
    peak = max(max(pair.bits, pair.chance) for pair in pairs)
    rows = [
        row(
            (names[pair.columns[0]], tag("em", " and "), names[pair.columns[1]]),
            gauge(f"{pair.bits:.3f}", span(0, pair.bits / peak, "bar"), mark(pair.chance / peak)),
        )
        for pair in pairs
    ]
    return card(
        "Dependence given the class",
        "Naive Bayes assumes that there is none. These pairs of columns have the most mutual information.",
        table("Dependence given the class", ["Pair", "Bits"], rows, "bars"),
        note("Upright marks show roughly what chance alone would give."),
    )


def sizes_card(explanation: Explanation) -> Card | None:
    """Chart the number of parameters of each model."""
    sizes = explanation.model_sizes
    if len(sizes) < 2:
        return None
    peak, needed = max(math.log(size.parameters + 1) for size in sizes) or 1, needed_model(explanation)
    rows = [
        row(
            (size.model, " ", tag("span", "enough", class_="chip") if size is needed else None),
            gauge(
                amount(size.parameters),
                span(0, math.log(size.parameters + 1) / peak, "bar" if size is needed else "bar quiet"),
            ),
        )
        for size in sizes
    ]
    return card(
        "Parameters",
        "What each model has to learn, priors included. The scale is logarithmic.",
        table(
            "Parameters",
            ["Model", "Free parameters"],
            rows,
            "bars words",
            figures=(amount(s.parameters) for s in sizes),
        ),
    )


def shuffles_card(explanation: Explanation) -> Card | None:
    """Chart the least degree under shuffled labels."""
    if (shuffles := explanation.shuffles) is None:
        return None
    tally = dict(shuffle_tally(shuffles))
    rows, actual = [], "commonest labels" if explanation.answer.conflicts else "real labels"
    for degree in sorted({shuffles.actual: 0} | tally, key=lambda each: each.lower):
        chip = tag("span", actual, class_="chip") if degree == shuffles.actual else None
        times, kind = tally.get(degree, 0), "bar" if degree.lower == degree.upper else "bar unproved"
        bar = span(0, times / len(shuffles.shuffled), kind) if times else None
        rows.append(row((degree_text(degree), " ", chip), gauge(f"{times:,}", bar)))
    return card(
        "Shuffled labels",
        "The least degree when the same labels are dealt to the examples at random.",
        table("Shuffled labels", ["Degree", "Shuffles"], rows, "bars words"),
        tag("p", shuffles_verdict(shuffles, explanation.answer), class_="advice"),
        wide=True,
    )


def cross_validation_card(explanation: Explanation) -> Card | None:
    """Chart the training and held-out errors at each order."""
    if (validation := explanation.cross_validation) is None:
        return None
    rows = [
        row(
            (
                str(fit.order),
                " ",
                tag("span", "use", class_="chip") if fit.order == validation.order_to_use else None,
            ),
            amount(fit.parameters),
            f"{fit.training_errors:,}",
            f"{fit.held_out_errors:,} ± {fit.standard_error:,.0f}",
            loss_text(fit),
        )
        for fit in validation.fits
    ]
    keys = tag("span", "Training", class_="key c7"), tag("span", "Held out", class_="key c1")
    figures = (
        table(
            "Errors at each order", ["Order", "Parameters", "Training", "Held out", "Log-loss"], rows, "points"
        ),
        note("The upright bars, and ±, give one standard error."),
    )
    return card(
        "The order to use",
        fits_lead(validation),
        tag(
            "div",
            tag("div", _curves(validation), tag("div", keys, class_="legend")),
            tag("div", figures),
            class_="beside",
        ),
        tag("p", order_advice(validation), class_="advice"),
        wide=True,
    )


def _curves(validation: CrossValidation) -> Html:
    """Both kinds of error against order, as percentages, with a band behind the order to use."""
    fits, percent = validation.fits, 100 / validation.examples
    peak = percent * max(max(fit.training_errors, fit.held_out_errors + fit.standard_error) for fit in fits)
    tick, slot = _round_step(peak / 5), (_RIGHT - _LEFT) / len(fits)
    ticks = math.ceil(peak / tick)

    def x(order: int) -> float:
        return round(_LEFT + (order + 0.5) * slot, 1)

    def y(errors: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * max(0, errors) * percent / (ticks * tick), 1)

    def curve(errors: list[int], kind: str) -> Html:
        points = [(x(order), y(value)) for order, value in enumerate(errors)]
        line = tag("polyline", points=" ".join(f"{a},{b}" for a, b in points))
        return tag("g", line, (tag("circle", cx=a, cy=b, r=4) for a, b in points), class_=f"curve {kind}")

    start = round(x(validation.order_to_use) - slot / 2, 1)
    shapes: list[Content] = [
        tag("rect", x=start, y=_TOP, width=round(slot, 1), height=_BOTTOM - _TOP, class_="chosen")
    ]
    for level in (step * tick for step in range(ticks + 1)):
        height = y(level / percent)
        shapes.append(tag("path", d=f"M{_LEFT} {height}H{_RIGHT}", class_="gridline"))
        shapes.append(svg_text(f"{level:g}%", _LEFT - 6, height, "end", "tick"))
    for fit in fits:
        low, high = (y(fit.held_out_errors + sign * fit.standard_error) for sign in (-1, 1))
        shapes.append(tag("path", d=f"M{x(fit.order)} {low}V{high}", class_="spread c1"))
        shapes.append(svg_text(str(fit.order), x(fit.order), _BOTTOM + 15, "middle", "tick"))
    return drawing(
        _WIDTH,
        _HEIGHT,
        "Training and held-out errors against order. The table gives the figures.",
        shapes,
        svg_text("Order", (_LEFT + _RIGHT) / 2, _BOTTOM + 34, "middle"),
        curve([fit.training_errors for fit in fits], "training c7"),
        curve([fit.held_out_errors for fit in fits], "c1"),
    )


def _round_step(least: float) -> float:
    """The first of 1, 2 or 5 times a power of ten that is at least this large."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
