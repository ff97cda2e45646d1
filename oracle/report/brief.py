"""Results in brief: as text for `print`, and as a fragment of HTML for a notebook."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from oracle.answers.answer import Answer, AnyClassifier, Objective, Status
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Minimise
from oracle.base.errors import ProofError
from oracle.base.wording import amount, count, listed, printable, shorten
from oracle.check.optimum.measures import quota_form
from oracle.concepts.truth_table import point_text
from oracle.report.markup import Html, tag
from oracle.report.phrases import (
    bounds_text,
    capital,
    chance_text,
    class_name,
    example_noun,
    headline,
    posterior_rule,
    ruled_out,
    signed_terms,
    whole,
)
from oracle.studies.explain.findings import (
    Finding,
    errors_text,
    findings,
    obstructions_finding,
    order_advice,
    shuffles_verdict,
)
from oracle.studies.explain.result import Explanation
from oracle.studies.separation.findings import separation_findings, separation_verdict
from oracle.studies.separation.result import Separation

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


def as_text(result: Answer | Explanation | Separation) -> str:
    """What `print` shows."""
    name, verdict, found = _summary(result)
    lines = [shorten(name, 200), verdict]
    tabular = isinstance(result, Explanation) and result.answer.space.tabular
    for finding in found:
        gloss = [f"({finding.gloss})"] * bool(finding.gloss and tabular)
        for index, line in enumerate((*finding.lines, *gloss, *finding.details)):
            lines.append(f"  {'' if index else finding.title:16} {shorten(line, _LONGEST_LINE)}")
    return "\n".join(map(printable, lines))


def as_html(result: Answer | Explanation | Separation) -> str:
    """What a notebook shows."""
    name, verdict, found = _summary(result)
    return tag(
        "div",
        tag("style", Html(_STYLE)),
        tag("div", shorten(name, 200), class_="oracle-name"),
        tag("div", verdict, class_="oracle-verdict"),
        findings_html(found),
        class_="oracle-brief tex2jax_ignore mathjax_ignore",  # else a name with $ in it is typeset
    ).text


def _summary(result: Answer | Explanation | Separation) -> tuple[str, str, list[Finding]]:
    if isinstance(result, Separation):
        notes = [Finding("Notes", (), result.notes)] * bool(result.notes)
        return result.name, separation_verdict(result), [*separation_findings(result), *notes]
    answer = result.answer if isinstance(result, Explanation) else result
    found = list(_facts(answer))
    if isinstance(result, Explanation):
        found += _structure(result)
    if answer.notes:
        found.append(Finding("Notes", (), answer.notes))
    return answer.name, headline(answer), found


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
    if answer.chance is not None:
        yield Finding("Chance", (chance_text(answer.chance),))
    if answer.polynomial is not None:
        yield Finding("Polynomial", polynomial_lines(answer, answer.polynomial), verbatim=True)
    if answer.objective is not None:
        yield from _optimum(answer, answer.objective)
    if answer.obstructions:
        yield obstructions_finding(answer)
    if (witness := answer.witness) is not None:
        examples = count(len(witness.weights), example_noun(answer.space))
        shown = () if answer.space.groups else (_examples(answer, witness.points.tolist()),)
        yield Finding("Witness", (f"{examples} against {ruled_out(answer, witness)[0]}",), shown)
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


def _posterior_lines(model: AnyClassifier) -> list[str]:
    if not isinstance(model, PosteriorClassifier):
        return []
    naive = ["Naive Bayes, with a Gaussian for each numeric column"] if model.naive_bayes else []
    return [*naive, capital(posterior_rule(model))]


def _optimum(answer: Answer, objective: Objective) -> Iterator[Finding]:
    """The value reached, and the form of the separator in which it was counted."""
    goal = answer.question.minimise
    standing = "optimal" if objective.optimal else f"the best found; at least {whole(objective.bound)}"
    details = [_by_order(answer.errors_by_degree)] if answer.errors_by_degree else []
    details += [f"Wrong: {_examples(answer, list(answer.wrong))}"] if answer.wrong else []
    title = "Least weight sum" if goal is Minimise.WEIGHTS else f"Fewest {goal}"
    yield Finding(title, (f"{whole(objective.value)} ({standing})",), tuple(details))
    if answer.sign_polynomial is not None:
        yield Finding("In the ±1 basis", polynomial_lines(answer, answer.sign_polynomial), verbatim=True)
    if goal is Minimise.WEIGHTS and answer.polynomial is not None and answer.polynomial.degree:
        with suppress(ProofError):  # an answer that was read from a file has not been checked
            weights, quota = quota_form(answer.space, answer.polynomial)
            (total,) = polynomial_lines(answer, Polynomial.of(weights))
            yield Finding("Positive when", (f"{total} ≥ {whole(quota)}",), verbatim=True)


def _by_order(errors: tuple[Objective, ...]) -> str:
    return "; ".join(f"{errors_text(errors, entry)} at order {entry.degree}" for entry in errors)


def _structure(explanation: Explanation) -> Iterator[Finding]:
    names = explanation.answer.variables
    if any(entry.value for entry in explanation.errors):
        yield Finding("Fewest errors", (_by_order(explanation.errors),))
    if explanation.dependences:
        pairs = (
            f"{' and '.join(names[c] for c in pair.columns)}: {pair.bits:.3f} bits, {pair.chance:.3f} by chance"
            for pair in explanation.dependences[:3]
        )
        yield Finding("Most dependent", tuple(pairs))
    if explanation.model_sizes:
        sizes = (f"{size.model}: {amount(size.parameters)}" for size in explanation.model_sizes)
        yield Finding("Parameters", ("; ".join(sizes),))
    yield from findings(explanation)
    if explanation.shuffles is not None:
        yield Finding("Shuffled labels", (shuffles_verdict(explanation.shuffles, explanation.answer),))
    if (validation := explanation.cross_validation) is not None:
        errors = "; ".join(f"{fit.held_out_errors:,} at order {fit.order}" for fit in validation.fits)
        yield Finding("Held-out errors", (errors, order_advice(validation)))


def polynomial_lines(answer: Answer, polynomial: Polynomial) -> tuple[str, ...]:
    """Its first terms: on one line for two classes, else on a line for each class."""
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
