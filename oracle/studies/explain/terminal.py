"""An explanation for people at a terminal: the answer's report, then the structure behind it."""

from collections.abc import Iterator

from oracle.answers.question import Detail
from oracle.base.wording import amount
from oracle.concepts.kinds import Concept
from oracle.report.findings import errors_text
from oracle.report.terminal.answer import Reports
from oracle.report.terminal.layout import Screen, Section, TextTable
from oracle.studies.explain.findings import (
    degree_text,
    errors_remarks,
    findings,
    fits_lead,
    needed_model,
    order_advice,
    order_name,
    shuffle_tally,
    shuffles_verdict,
)
from oracle.studies.explain.result import CrossValidation, Explanation


def explanation_sections(explanation: Explanation, concept: Concept, screen: Screen) -> Iterator[Section]:
    """Yield the report on an explanation."""
    answer = explanation.answer
    yield from Reports(screen).sections(concept, answer.trimmed(Detail.PROOF))
    if any(entry.value for entry in explanation.errors):
        errors = explanation.errors
        rows = [[order_name(answer, entry.degree), errors_text(errors, entry)] for entry in errors]
        remarks = errors_remarks(errors, concept)
        yield Section("Fewest errors at each order", [TextTable(["order", "errors"], rows, left=1), *remarks])
    if explanation.dependences:
        rows = [
            [*(answer.variables[column] for column in pair.columns), f"{pair.bits:.3f}", f"{pair.chance:.3f}"]
            for pair in explanation.dependences
        ]
        yield Section(
            "Dependence given the class", [TextTable(["pair", "", "bits", "by chance"], rows, left=2)]
        )
    needed = needed_model(explanation)
    rows = [
        [size.model, amount(size.parameters), "enough" * (size is needed)] for size in explanation.model_sizes
    ]
    if rows:
        yield Section("Parameters", [TextTable([], rows, left=1)])
    for finding in findings(explanation):
        yield Section(
            finding.title + f" ({finding.gloss})" * bool(finding.gloss), [*finding.lines, *finding.details]
        )
    if (shuffles := explanation.shuffles) is not None:
        rows = [[degree_text(degree), f"{times:,}"] for degree, times in shuffle_tally(shuffles)]
        tally = TextTable(["degree", "shuffles"], rows, left=1)
        yield Section("Shuffled labels", [tally, shuffles_verdict(shuffles, answer)])
    if explanation.cross_validation is not None:
        yield _cross_validation_section(explanation.cross_validation)


def _cross_validation_section(validation: CrossValidation) -> Section:
    head = ["order", "parameters", "training", "held out", "standard error"]
    rows = [
        [
            str(fit.order),
            amount(fit.parameters),
            f"{fit.training_errors:,}",
            f"{fit.held_out_errors:,}",
            f"{fit.standard_error:,.1f}",
        ]
        for fit in validation.fits
    ]
    return Section(
        "The order to use", [fits_lead(validation), TextTable(head, rows, left=1), order_advice(validation)]
    )
