"""The page as a whole: one concept in full, or a list of several that each unfold."""

from collections.abc import Iterable
from importlib.resources import files

from oracle.answers.answer import Answer, Status
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.base.wording import shorten
from oracle.check.verify import check_proof
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, Unreadable, list_if_narrow
from oracle.concepts.table import dense_twin
from oracle.report.advice import has_short_integers, needs_fit, worth_text
from oracle.report.brief import findings_html, polynomial_lines
from oracle.report.markup import Content, Html, tag
from oracle.report.phrases import (
    SAMPLE_CAVEAT,
    bounds_text,
    capital,
    contents,
    headline,
    is_sample,
)
from oracle.studies.explain.explain import as_explained
from oracle.studies.explain.findings import findings, is_function
from oracle.studies.explain.page.boundary import boundary_card
from oracle.studies.explain.page.charts import (
    cross_validation_card,
    dependence_card,
    errors_card,
    gains_card,
    shuffles_card,
    sizes_card,
)
from oracle.studies.explain.page.evidence import conflicts_card, obstructions_card, witness_card
from oracle.studies.explain.page.interactions import interactions_card, weights_card
from oracle.studies.explain.page.karnaugh import karnaugh_card
from oracle.studies.explain.page.probabilities import posterior_card, probabilities_card
from oracle.studies.explain.page.widgets import card, card_rows, note
from oracle.studies.explain.result import Explanation

MOST_IN_FULL = 200
"""Concepts after this many get only their line in the list."""

_LONGEST_LINE = 100
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_FOOTER = (
    "Made by separability-oracle. Polynomials and witnesses were checked in exact arithmetic. Terms follow "
    "M. Jaeger, “Probabilistic Classifiers and the Concepts they Recognize” (2003)."
)


def explanation_page(explanation: Explanation, concept: Concept | str) -> str:
    """Return the web page that `oracle explain --html` writes.

    Args:
        explanation: from `explain` or `explanation_from_json`.
        concept: what it is about: a concept, or the text of a formula.

    Raises:
        InputError: the explanation is about another concept.
    """
    concept = dense_twin(as_concept(concept), "an explanation")
    if concept.variables != explanation.answer.variables:
        raise InputError("the explanation is about other variables than the concept has")
    concept = as_explained(concept, explanation)
    if explanation.model_sizes:  # otherwise nothing was found, and no figure reads a proof
        try:
            check_proof(explanation.answer, list_if_narrow(concept), Budget())
        except ProofError as fault:
            raise InputError(f"the explanation is about another concept: {fault}") from None
    return page_html([(explanation, concept)])


def page_html(explained: Iterable[tuple[Explanation, Concept | Unreadable]]) -> str:
    """The page for these explanations, each beside its listed concept. None is kept once it is drawn."""
    entries: list[Html] = []
    title, alone = "No concepts", None
    for index, (explanation, concept) in enumerate(explained):
        answer, body = explanation.majority or explanation.answer, None
        if index < MOST_IN_FULL and not isinstance(concept, Unreadable) and answer.status is not Status.ERROR:
            body = _body(explanation, concept)
        if not index:
            title, alone = shorten(answer.name, 200), (_masthead(answer), body)
        entries.append(_entry(answer, body))
    if len(entries) != 1:
        title = f"{len(entries):,} concepts"
        rest = f" The first {MOST_IN_FULL} are explained in full." * (len(entries) > MOST_IN_FULL)
        alone = tag("header", tag("h1", title, class_="verdict"), note(f"Open one to see why.{rest}")), None
    return _document(title, (alone, tag("div", entries, class_="concepts") if len(entries) > 1 else None))


def _document(title: str, content: Content) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
        tag("style", Html(files(__package__).joinpath("page.css").read_text("utf-8"))),
    )
    body = tag("body", tag("main", content), tag("footer", _FOOTER))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en').text}\n"


def _parted(answer: Answer) -> tuple[Html, str]:
    """The verdict as a badge, such as `k = 2`, and the sentence that goes with it."""
    first, colon, rest = headline(answer).partition(": ")
    if not colon:
        first, rest = "Yes" if answer.status is Status.SOLVED else "No", first
    sentence = rest if answer.status is Status.ERROR else capital(rest)
    return tag("span", first, class_=f"badge {answer.status}"), sentence


def _masthead(answer: Answer) -> Html:
    badge, sentence = _parted(answer)
    name = tag("h1", shorten(answer.name, 200), class_="name")
    return tag("header", name, tag("h2", badge, " ", tag("span", sentence), class_="verdict"))


def _entry(answer: Answer, body: Content) -> Html:
    badge, sentence = _parted(answer)
    line = badge, tag("h2", shorten(answer.name, 200), class_="name"), tag("span", sentence, class_="meaning")
    return tag("details", tag("summary", line), body) if body else tag("div", line, class_="closed")


def _body(explanation: Explanation, concept: Concept) -> Content:
    answer, function = explanation.answer, is_function(explanation)
    # On a sample, long weights tell nothing, and nor do the terms of a polynomial that has memorised the rows.
    polynomial, witness = answer.polynomial, answer.witness
    short = function or polynomial is None or has_short_integers(polynomial.weights)
    proof = [
        conflicts_card(answer, concept),
        obstructions_card(answer),
        karnaugh_card(explanation, concept),
        boundary_card(answer, concept),
        weights_card(answer) if short else None,
        interactions_card(answer)
        if function or answer.held_out is None or not answer.held_out.is_memory
        else None,
        witness_card(answer, concept)
        if function or witness is None or has_short_integers(witness.weights)
        else None,
    ]
    odd = sum(not figure.wide for figure in proof if figure) % 2 == 1
    found = list(findings(explanation))
    structure = card("Structure", None, findings_html(found), wide=not odd) if found else None
    return (
        _preamble(explanation.majority or answer, concept),
        card_rows(gains_card(explanation)),
        card_rows(cross_validation_card(explanation), shuffles_card(explanation)),
        card_rows(structure, *proof) if odd else (card_rows(structure), card_rows(*proof)),
        card_rows(errors_card(explanation, concept), sizes_card(explanation)),
        card_rows(probabilities_card(answer, concept), dependence_card(explanation)),
        card_rows(posterior_card(answer)),
    )


def _preamble(answer: Answer, concept: Concept) -> Html:
    remarks = [capital(text) + "." * (not text.endswith((".", "…"))) for text in answer.notes]
    caveat = None
    if answer.status is Status.UNDECIDED:
        caveat = tag("p", f"Proved so far: {bounds_text(answer)}.")
    elif answer.status is Status.SOLVED and is_sample(concept):
        caveat = tag("p", SAMPLE_CAVEAT)
    lines = () if answer.polynomial is None else polynomial_lines(answer, answer.polynomial)
    short = len(lines) == 1 and len(lines[0]) <= _LONGEST_LINE and not lines[0].endswith("terms)")
    polynomial = tag("p", tag("code", f"p = {lines[0]}"), class_="polynomial") if short else None
    reading = note(tag("b", f"{contents(concept).rstrip('.')}."), " ", " ".join(remarks))
    chance = tag("p", worth) if (worth := worth_text(answer)) else None
    step = None
    if answer.space.tabular:
        command, purpose = (
            ("fit", "for a model that allows for noise")
            if needs_fit(answer)
            else ("solve -o model.jsonl", "to save it for new rows")
        )
        step = tag(
            "p",
            f"Next, {purpose}, run ",
            tag("code", f"oracle {command}"),
            " with the same file and reading options.",
        )
    return tag("div", polynomial, caveat, chance, step, reading, class_="preamble")
