"""Three bar charts: errors against order, dependent pairs of columns, and the sizes of models."""

import math

from oracle.answers.answer import Objective
from oracle.base.wording import amount
from oracle.concepts.kinds import Concept
from oracle.report.markup import Html, tag
from oracle.report.phrases import found_nothing
from oracle.studies.explain.findings import errors_remarks, errors_text, needed_model, order_name
from oracle.studies.explain.page.widgets import Card, card, gauge, mark, note, row, span, table
from oracle.studies.explain.result import Explanation


def errors_card(explanation: Explanation, concept: Concept) -> Card | None:
    errors = explanation.errors
    if not any(entry.value for entry in errors):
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


def dependence_card(explanation: Explanation) -> Card | None:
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
