"""A diagnosis of separation in words: what it means for the fit, and what to do about it."""

from collections.abc import Iterator, Sequence

import numpy as np

from oracle.base.wording import count, line_numbers, listed, listing, quote, shorten
from oracle.concepts.kinds import Concept
from oracle.concepts.regression import RegressionFamily
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.report.brief import Summary
from oracle.report.findings import Finding
from oracle.report.phrases import sentences, signed_terms
from oracle.report.terminal.layout import Section
from oracle.studies.separation.audit.model import INTERCEPT
from oracle.studies.separation.result import Coefficient, Estimate, Separation, SeparationKind

_MOST_TERMS = 12
_MOST_NAMES = 24
_MOST_LINES = 15

_VERDICTS = {
    SeparationKind.COMPLETE: "Complete separation: the {} regression will not converge",
    SeparationKind.QUASI: "Quasi-complete separation: the {} regression will not converge",
    SeparationKind.NONE: "No separation: the {} regression has finite estimates",
}
_REGRESSIONS: dict[RegressionFamily | None, str] = {
    RegressionFamily.POISSON: "Poisson",
    RegressionFamily.ORDINAL: "ordinal",
}
_ESTIMATES = {
    Estimate.PLUS_INFINITY: ("Estimate +∞", ""),
    Estimate.MINUS_INFINITY: ("Estimate −∞", ""),
    Estimate.INDETERMINATE: (
        "Indeterminate",
        "Each of these can go to +∞ or −∞, or be held at any value, and the fit is as good. The sign that a "
        "fitting program prints is an accident.",
    ),
    Estimate.UNDECIDED: ("Sign undecided", "None of these has a finite estimate."),
    Estimate.FINITE: ("Finite", ""),
    Estimate.ALIASED: (
        "Aliased",
        "On these rows each is a combination of other terms, so it is left out of the model. That is no "
        "separation, but the data cannot tell its effect from theirs.",
    ),
}


def summary(found: Separation) -> Summary:
    """Return a diagnosis in brief, for `print` and a notebook."""
    return Summary(found.name, separation_verdict(found), list(separation_findings(found)), found.notes)


def separation_verdict(found: Separation) -> str:
    if found.separation is None:
        return f"Undecided: {found.reason}"
    return _VERDICTS[found.separation].format(_REGRESSIONS.get(found.family, "logistic"))


def separation_findings(found: Separation, table: Table | None = None) -> Iterator[Finding]:
    if found.separation is None:
        return
    yield Finding("Model", (_model(found), *[shorten(str(found.regression), 300)] * bool(found.regression)))
    if found.predicted or found.partly_predicted:
        yield Finding("Predicted", tuple(_predicted(found)), tuple(_direction(found, table)))
    for estimate, (title, meaning) in _ESTIMATES.items():
        if alike := [each for each in found.coefficients if each.estimate is estimate]:
            cause = f" Their signs were not found, as {found.reason}." * (estimate is Estimate.UNDECIDED)
            yield Finding(title, tuple(_names(found, alike)), (meaning + cause,) * bool(meaning))
    if found.separation is not SeparationKind.NONE:
        yield Finding("What to do", tuple(_advice(found)))


def _model(found: Separation) -> str:
    size = count(len(found.coefficients), "coefficient")
    target = quote(found.regression.target) if found.regression else ""
    if found.family is RegressionFamily.POISSON:
        return f"The log of the mean of {target}, with {size}."
    if found.trials is not None:
        return f"The log-odds of a success, for {target} out of {quote(found.trials)}, with {size}."
    if found.family is RegressionFamily.ORDINAL:
        ranks = shorten(" < ".join(found.classes), 200)
        return f"Proportional odds for {ranks}, with {size}. A positive slope favours the higher classes."
    reference, *others = found.classes
    compared = quote(others[0]) if len(others) == 1 else f"each of {listing(others)}"
    return f"The log-odds of {compared} against {quote(reference)}, with {size}."


def _predicted(found: Separation) -> Iterator[str]:
    def rows(lines: Sequence[int]) -> str:
        return f"{count(len(lines), 'row')} ({line_numbers(lines, most=_MOST_LINES)})"

    if found.family is RegressionFamily.POISSON:
        yield f"The fitted mean tends to 0 for {rows(found.predicted)}, where the outcome is 0."
    elif found.trials is not None:
        yield f"The fitted probability of a success tends to 0 or 1 for {rows(found.predicted)}."
    elif found.separation is SeparationKind.COMPLETE:
        yield f"Every one of the {count(len(found.predicted), 'row')} is fitted perfectly in the limit."
    elif found.predicted:
        yield f"In the limit, the fit gives probability 1 to the class of {rows(found.predicted)}."
    if found.partly_predicted:
        yield f"It rules out some wrong classes, but not all, for {rows(found.partly_predicted)}."


def _direction(found: Separation, table: Table | None) -> Iterator[str]:
    """The sum of terms that does it, if the model has one score and the sum is short enough to read."""
    if (
        len(found.classes) > 2
        or found.family is RegressionFamily.ORDINAL
        or (total := _short_sum(found)) is None
    ):
        return
    tied = " It is 0 on all the other rows." * (found.separation is SeparationKind.QUASI)
    if found.family is RegressionFamily.POISSON:
        yield f"On those rows {total} is below 0.{tied}"
    elif found.trials is not None:
        yield f"Wherever {total} is above 0, all trials succeed; wherever it is below, none does.{tied}"
    else:
        negative, positive = map(quote, found.classes)
        met = set(found.classes) if table is None else _predicted_classes(found, table)
        above = f"Wherever {total} is above 0, the class is {positive}"
        if met == {found.classes[1]}:
            yield f"{above}.{tied}"
        elif met == {found.classes[0]}:
            yield f"Wherever {total} is below 0, the class is {negative}.{tied}"
        else:
            yield f"{above}; wherever it is below, {negative}.{tied}"


def _predicted_classes(found: Separation, table: Table) -> set[str]:
    labels = table.labels[np.isin(table.lines, found.predicted)]
    return {str(table.classes[label]) for label in set(labels.tolist())}


def _short_sum(found: Separation) -> str | None:
    if found.regression is None:
        polynomial = found.directions[0]
        short = polynomial.degree and len(polynomial.terms) <= _MOST_TERMS
        return " ".join(signed_terms(found.space, polynomial.items())) if short else None
    direction = found.sparse_directions[0]
    names = [found.coefficients[at].term for at in direction.coefficients]
    if len(names) > _MOST_TERMS or names == [INTERCEPT] or max(map(abs, direction.weights)) > 10**9:
        return None
    # Each term stands as a variable of its own.
    terms = [() if name == INTERCEPT else (at,) for at, name in enumerate(names)]
    return " ".join(signed_terms(Space(tuple(names)), list(zip(terms, direction.weights, strict=True))))


def _names(found: Separation, alike: list[Coefficient]) -> Iterator[str]:
    """A line for each class, but just one if they would all be the same."""
    by_class: dict[str, list[str]] = {each.label: [] for each in found.coefficients}
    for each in alike:
        by_class[each.label].append(each.term)
    first, *others = by_class.values()
    if all(terms == first for terms in others):
        yield "for every class: " * bool(others) + listed(first, _MOST_NAMES)
        return
    lines = [f"for {quote(label)}: {listed(terms, _MOST_NAMES)}" for label, terms in by_class.items() if terms]
    yield from lines[:_MOST_LINES]
    if len(lines) > _MOST_LINES:
        yield f"and some for {count(len(lines) - _MOST_LINES, 'more class')}"


def _advice(found: Separation) -> Iterator[str]:
    yield (
        "A fitting program will stop at some large values, perhaps with no warning. For a coefficient with no "
        "finite estimate, its value, standard error and Wald test mean nothing. A likelihood-ratio test or a "
        "profile-likelihood interval can still be worked out."
    )
    if any(each.estimate is Estimate.FINITE for each in found.coefficients):
        rest = "the rows that are not predicted" if len(found.classes) <= 2 else "the classes not ruled out"
        yield f"The finite coefficients do converge, to what a fit of just {rest} gives."
    if found.family is RegressionFamily.POISSON:
        yield "So leave out those rows (--json lists them all), and report only the finite coefficients."
        return
    if len(found.classes) > 2 and found.family is not RegressionFamily.ORDINAL:
        yield "Which coefficients are finite depends on the reference class; another may leave more of them so."
    yield (
        "For finite estimates of them all, penalise the likelihood: Firth's method (brglm2 or logistf in R), a "
        "weakly informative prior, or a ridge penalty."
    )
    if any(each.term.startswith("[") for each in found.infinite):
        yield "Where a level has no rows of some class, merging it with a similar level may end the separation."
    yield (
        "Check that no column gives the outcome away by mistake, and that the terms are not too many for the "
        "rows. Do not drop a column only because it separates: it may be the strongest predictor."
    )


def separation_sections(found: Separation, concept: Concept) -> list[Section]:
    table = concept if isinstance(concept, Table) else None
    findings = [Section(each.title, [*each.lines, *each.details]) for each in separation_findings(found, table)]
    verdict = Section(separation_verdict(found), findings[0].blocks if findings else [])
    notes = [Section("Notes", sentences(found.notes))] * bool(found.notes)
    return [Section(shorten(found.name, 400), []), verdict, *findings[1:], *notes]
