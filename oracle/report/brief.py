"""Results in brief: as text for `print`, and as a fragment of HTML for a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from oracle.answers.answer import Answer, AnyClassifier, Objective, Status
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Minimise
from oracle.base.errors import ProofError
from oracle.base.wording import amount, count, listed, printable, shorten
from oracle.check.optimum.measures import quota_form
from oracle.concepts.truth_table import point_text
from oracle.report.advice import is_readable, needs_fit, polynomial_size, worth_text
from oracle.report.findings import Finding, errors_by_order, obstructions_finding
from oracle.report.markup import Html, tag
from oracle.report.phrases import (
    bounds_text,
    capital,
    class_name,
    example_noun,
    headline,
    optimum_scope,
    posterior_rule,
    ruled_out,
    signed_terms,
    whole,
)

_MOST_TERMS = 12
_MOST_EXAMPLES = 6
_LONGEST_LINE = 2000

# Colours are inherited or translucent, so that the fragment suits any notebook's theme.
_STYLE = """
.oracle-brief{max-width:52em;margin:.3em 0;padding:.7em 1em;border:1px solid #8885;border-radius:8px;
 line-height:1.45;overflow-wrap:anywhere}
.oracle-brief .oracle-name{opacity:.75}
.oracle-brief .oracle-verdict{font-size:1.15em;font-weight:600}
.oracle-brief dl{display:grid;grid-template-columns:max-content 1fr;gap:.25em 1.2em;margin:.6em 0 0}
.oracle-brief dl>dt,.oracle-brief dl>dd{float:none;width:auto;margin:0;padding:0;font-weight:400}
.oracle-brief dl>dt,.oracle-brief small{opacity:.75}
.oracle-brief dt small{display:block;max-width:12em}
.oracle-brief dd code{padding:0;background:none;color:inherit;white-space:normal}
"""


@dataclass(frozen=True, slots=True)
class Summary:
    """A result in brief: its name, its verdict, the facts that support that, and any notes.

    If `glossed`, the text also gives the few words that explain each finding's title, as the HTML always does.
    """

    name: str
    verdict: str
    findings: Sequence[Finding]
    notes: tuple[str, ...] = ()
    glossed: bool = False

    def text(self) -> str:
        """Return what `print` shows."""
        lines = [shorten(self.name, 200), self.verdict]
        for finding in self._with_notes():
            gloss = [f"({finding.gloss})"] * bool(finding.gloss and self.glossed)
            for index, line in enumerate((*finding.lines, *gloss, *finding.details)):
                lines.append(f"  {'' if index else finding.title:16} {shorten(line, _LONGEST_LINE)}")
        return "\n".join(map(printable, lines))

    def html(self) -> str:
        """Return what a notebook shows."""
        return tag(
            "div",
            tag("style", Html(_STYLE)),
            tag("div", shorten(self.name, 200), class_="oracle-name"),
            tag("div", self.verdict, class_="oracle-verdict"),
            findings_html(self._with_notes()),
            class_="oracle-brief tex2jax_ignore mathjax_ignore",  # else a name with $ in it is typeset
        ).text

    def _with_notes(self) -> list[Finding]:
        return [*self.findings, *[Finding("Notes", (), self.notes)] * bool(self.notes)]


def summary(answer: Answer) -> Summary:
    """Return an answer in brief."""
    return Summary(answer.name, headline(answer), list(_facts(answer)), answer.notes)


def findings_html(found: Iterable[Finding]) -> Html:
    """A definition list, for a notebook and for the web page."""

    def entry(finding: Finding) -> tuple[Html, Html]:
        lines = (tag("div", tag("code", line) if finding.verbatim else line) for line in finding.lines)
        details = (tag("div", tag("small", detail)) for detail in finding.details)
        gloss = tag("small", finding.gloss) if finding.gloss else None
        return tag("dt", finding.title, gloss), tag("dd", lines, details)

    return tag("dl", map(entry, found))


def _facts(answer: Answer) -> Iterator[Finding]:
    if answer.status is Status.UNDECIDED:
        yield Finding("Proved so far", (bounds_text(answer),))
    yield from _advice(answer)
    if (polynomial := answer.polynomial) is not None:
        if not answer.space.tabular or is_readable(polynomial):
            yield Finding("Polynomial", polynomial_lines(answer, polynomial), verbatim=True)
        else:
            yield Finding("Polynomial", (polynomial_size(polynomial),))
    if answer.objective is not None:
        yield from _optimum(answer, answer.objective)
    if answer.obstructions:
        yield obstructions_finding(answer)
    if (witness := answer.witness) is not None:
        examples = count(len(witness.weights), example_noun(answer.space))
        shown = () if answer.space.groups else (_examples(answer, witness.points.tolist()),)
        yield Finding("Witness", (f"{examples} against {ruled_out(answer, witness)[0]}",), shown)
    if (trade := answer.trade) is not None:
        shown = () if answer.space.groups else (_examples(answer, trade.points.tolist()),)
        yield Finding("Trade", ("two positive points and two negative ones against degree 1",), shown)
    if answer.conflicts:
        yield Finding(
            "Conflicts", (_examples(answer, [member for members in answer.conflicts for member in members]),)
        )
    if answer.set_aside:
        yield Finding("Set aside", (_examples(answer, list(answer.set_aside)),))
    if (model := answer.classifier) is not None:
        yield Finding(
            "Classifier", (*_posterior_lines(model), f"Free parameters: {amount(model.parameter_count)}")
        )


def _advice(answer: Answer) -> Iterator[Finding]:
    if worth := worth_text(answer):
        yield Finding("Chance" if answer.held_out is None else "On new rows", (worth,))
    if answer.space.tabular and needs_fit(answer):
        yield Finding("Next", ("oracle.fit(table) gives a model that allows for noise.",))
    elif answer.space.tabular and answer.polynomial is not None:
        yield Finding("Next", ("oracle.predict(answer, rows) classifies new rows.",))


def _posterior_lines(model: AnyClassifier) -> list[str]:
    if not isinstance(model, PosteriorClassifier):
        return []
    naive = ["Naive Bayes, with a Gaussian for each numeric column"] if model.naive_bayes else []
    return [*naive, capital(posterior_rule(model))]


def _optimum(answer: Answer, objective: Objective) -> Iterator[Finding]:
    """The value reached, and the form of the separator in which it was counted."""
    goal = answer.question.minimise
    scope = optimum_scope(answer, objective)
    standing = (
        f"optimal {scope}"
        if objective.optimal
        else f"the best found {scope}; at least {whole(objective.bound)}"
    )
    details = [errors_by_order(answer.errors_by_degree)] if answer.errors_by_degree else []
    details += [f"Wrong: {_examples(answer, list(answer.wrong))}"] if answer.wrong else []
    title = "Least weight sum" if goal is Minimise.WEIGHTS else f"Fewest {goal}"
    yield Finding(title, (f"{whole(objective.value)} ({standing})",), tuple(details))
    if answer.sign_polynomial is not None:
        yield Finding("In the ±1 basis", polynomial_lines(answer, answer.sign_polynomial), verbatim=True)
    elif goal is Minimise.WEIGHTS and answer.polynomial is not None and answer.polynomial.degree:
        with suppress(ProofError):  # an answer that was read from a file has not been checked
            weights, quota = quota_form(answer.space, answer.polynomial)
            (total,) = polynomial_lines(answer, Polynomial.of(weights))
            yield Finding("Positive when", (f"{total} ≥ {whole(quota)}",), verbatim=True)


def polynomial_lines(answer: Answer, polynomial: Polynomial) -> tuple[str, ...]:
    """Return a polynomial's first terms: on one line for two classes, else on a line for each class."""
    terms, weights = polynomial.terms[:_MOST_TERMS], polynomial.weights[..., :_MOST_TERMS]
    rest = f" + … ({len(polynomial.terms):,} terms)" * (len(polynomial.terms) > _MOST_TERMS)

    def line(row: list[int]) -> str:
        return " ".join(signed_terms(answer.space, zip(terms, row, strict=True))) + rest

    if weights.ndim == 1:
        return (line(weights.tolist()),)
    return tuple(f"{class_name(answer, label)}: {line(row)}" for label, row in enumerate(weights.tolist()))


def _examples(answer: Answer, examples: list[int]) -> str:
    if answer.space.tabular:
        return f"lines {listed(examples, 2 * _MOST_EXAMPLES)}"
    points = (shorten(point_text(point, len(answer.variables))) for point in examples[:_MOST_EXAMPLES])
    return listed(points) + ", …" * (len(examples) > _MOST_EXAMPLES)
