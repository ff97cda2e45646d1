"""A fit in words: how well it predicts, which interactions help, and its first terms."""

from collections.abc import Iterator, Sequence

from oracle.base.wording import count, listed, quote, shorten
from oracle.report.brief import Summary
from oracle.report.findings import Finding
from oracle.report.phrases import real, sentences
from oracle.report.terminal.layout import Block, Section, TextTable
from oracle.studies.fit.model import FittedModel
from oracle.studies.fit.result import Fit, Gain

_MOST_GAINS, _MOST_TERMS, _MOST_CLASSES = 6, 12, 6
NO_INTERACTION = "No interaction was found to help on held-out rows."
GAIN_LEGEND = "The gain is the fall in held-out log-loss for each row, beyond the columns' own effects."


def summary(found: Fit) -> Summary:
    """Return a fit in brief, for `print` and a notebook."""
    facts = []
    if found.model is not None:
        facts = [Finding("Held out", (_performance(found),)), *gain_findings(found.interactions, found.curved)]
        facts.append(Finding("Model", (count(len(found.model.terms), "term"),)))
    return Summary(found.name, _verdict(found), facts, found.notes)


def gain_findings(interactions: Sequence[Gain], curved: Sequence[Gain]) -> Iterator[Finding]:
    """Put the interactions and the curved columns into words."""
    lines = tuple(f"{joined_names(each)}: {each.gain:.3g}" for each in interactions[:_MOST_GAINS])
    yield Finding("Interactions", lines or (NO_INTERACTION,), (GAIN_LEGEND,) * bool(lines))
    if curved:
        yield Finding("Curved", (curved_text(curved),))


def joined_names(gain: Gain) -> str:
    """Return an interaction's name, such as `sex × pclass`."""
    return " × ".join(map(shorten, gain.columns))


def curved_text(curved: Sequence[Gain]) -> str:
    """Say which columns have curved effects."""
    names = listed(f"{joined_names(each)} (gain {each.gain:.3g})" for each in curved)
    return f"A curve fits better than a straight line for {names}. That is no interaction."


def gains_section(interactions: Sequence[Gain], curved: Sequence[Gain]) -> Section:
    """Show the interactions that help, and the curved columns."""
    rows = [[joined_names(each), f"{each.gain:.4f}"] for each in interactions[:_MOST_GAINS]]
    table = TextTable(["columns", "gain"], rows, left=1, omitted=len(interactions) - len(rows))
    blocks: list[Block] = [table, GAIN_LEGEND] if rows else [NO_INTERACTION]
    return Section("Interactions", blocks + [curved_text(curved)] * bool(curved))


def fit_sections(found: Fit) -> Iterator[Section]:
    """Yield the report on a fit."""
    title, notes = f"{shorten(found.name, 200)}: {_verdict(found)}", sentences(found.notes)
    if found.model is None:
        yield Section(title, ["Give a higher limit, or a lower --degree.", *notes])
        return
    saving = "To use it, add --json > model.jsonl, and then run: oracle predict model.jsonl NEW.csv"
    yield Section(title, [_performance(found), saving])
    yield gains_section(found.interactions, found.curved)
    rows = [
        [str(each.order), f"{each.log_loss:.4f}", f"{each.accuracy:.1%}", "used" * (each.order == found.order)]
        for each in found.held_out
    ]
    yield Section(
        "Each order on held-out rows", [TextTable(["order", "log-loss", "accuracy", ""], rows, left=1)]
    )
    yield _terms_section(found, found.model)
    if notes:
        yield Section("Notes", found.notes)


def _terms_section(found: Fit, model: FittedModel) -> Section:
    """Show the terms. If there are too many, those on the columns of the best interaction come first."""
    terms, classes = (
        list(zip(model.names(found.space), model.terms, strict=True)),
        found.classes[1:][:_MOST_CLASSES],
    )
    if len(terms) > _MOST_TERMS and found.interactions:
        inside = [
            found.space.variables[factor.column] in found.interactions[0].columns for factor in model.factors
        ]
        terms.sort(key=lambda each: not all(inside[f] for f in each[1].factors))
    rows = [
        [shorten(name, 60), *map(real, term.coefficients[:_MOST_CLASSES])] for name, term in terms[:_MOST_TERMS]
    ]
    table = TextTable(["term", *map(shorten, classes)], rows, left=1, omitted=len(terms) - len(rows))
    whole = len(rows) == len(terms) and len(classes) == len(found.classes) - 1
    return Section(
        f"Log-odds against {quote(found.classes[0])}" + "; --json gives them all" * (not whole), [table]
    )


def _verdict(found: Fit) -> str:
    if found.model is None:
        return f"Undecided: {found.reason}"
    return f"A classifier of order {found.order}, fitted to {count(found.rows, 'row')} and not proved"


def _performance(found: Fit) -> str:
    entries = {each.order: each for each in found.held_out}
    own, constant = entries[found.order or 0], entries[0]
    if not found.order:
        return f"It quotes the classes' frequencies, and gets {own.accuracy:.1%} of held-out rows right."
    return (
        f"It gets {own.accuracy:.1%} of held-out rows right, with a log-loss of {own.log_loss:.3f}. "
        f"The classes' frequencies alone get {constant.accuracy:.1%} and {constant.log_loss:.3f}."
    )
