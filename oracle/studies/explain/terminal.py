"""An explanation for people at a terminal: the answer's report, then the structure behind it."""

from collections.abc import Iterator

from oracle.answers.question import Detail
from oracle.base.wording import amount
from oracle.concepts.kinds import Concept
from oracle.report.findings import errors_text
from oracle.report.terminal.answer import Reports
from oracle.report.terminal.layout import Section, TextTable
from oracle.studies.explain.findings import (
    degree_text,
    errors_remarks,
    findings,
    fits_lead,
    is_function,
    loss_text,
    needed_model,
    order_advice,
    order_name,
    shuffle_tally,
    shuffles_verdict,
    telling_errors,
)
from oracle.studies.explain.result import CrossValidation, Explanation
from oracle.studies.fit.findings import gains_section

_MOST_PAIRS = 3


def explanation_sections(explanation: Explanation, concept: Concept, reports: Reports) -> Iterator[Section]:
    """Yield the report on an explanation. That on a table leads with what its reader can act on."""
    answer, majority = explanation.answer, explanation.majority
    own = list(reports.sections(concept, (majority or answer).trimmed(Detail.PROOF)))
    if answer.space.tabular:
        name, verdict, *proofs = own
        yield from (
            name,
            verdict,
            *_held_out_sections(explanation),
            *_structure_sections(explanation, concept),
            *proofs,
        )
    else:
        yield from (*own, *_structure_sections(explanation, concept), *_held_out_sections(explanation))


def _structure_sections(explanation: Explanation, concept: Concept) -> Iterator[Section]:
    answer = explanation.answer
    if errors := telling_errors(explanation):
        rows = [[order_name(answer, entry.degree), errors_text(errors, entry)] for entry in errors]
        yield Section(
            "Fewest errors at each order",
            [TextTable(["order", "errors"], rows, left=1), *errors_remarks(errors, concept)],
        )
    if pairs := [pair for pair in explanation.dependences if pair.bits > 2 * pair.chance][:_MOST_PAIRS]:
        rows = [
            [*(answer.variables[column] for column in pair.columns), f"{pair.bits:.3f}", f"{pair.chance:.3f}"]
            for pair in pairs
        ]
        yield Section(
            "Dependence given the class", [TextTable(["pair", "", "bits", "by chance"], rows, left=2)]
        )
    if explanation.model_sizes and is_function(explanation):
        needed = needed_model(explanation)
        rows = [
            [size.model, amount(size.parameters), "enough" * (size is needed)]
            for size in explanation.model_sizes
        ]
        yield Section("Parameters", [TextTable([], rows, left=1)])
    for finding in findings(explanation):
        yield Section(
            finding.title + f" ({finding.gloss})" * bool(finding.gloss), [*finding.lines, *finding.details]
        )


def _held_out_sections(explanation: Explanation) -> Iterator[Section]:
    if explanation.interactions is not None:
        yield gains_section(explanation.interactions, explanation.curved)
    if (shuffles := explanation.shuffles) is not None:
        rows = [[degree_text(degree), f"{times:,}"] for degree, times in shuffle_tally(shuffles)]
        tally = TextTable(["degree", "shuffles"], rows, left=1)
        yield Section("Shuffled labels", [tally, shuffles_verdict(shuffles, explanation.answer)])
    if explanation.cross_validation is not None:
        yield _cross_validation_section(explanation.cross_validation)


def _cross_validation_section(validation: CrossValidation) -> Section:
    head = ["order", "parameters", "training", "held out", "standard error", "log-loss"]
    rows = [
        [
            str(fit.order),
            amount(fit.parameters),
            f"{fit.training_errors:,}",
            f"{fit.held_out_errors:,}",
            f"{fit.standard_error:,.1f}",
            loss_text(fit),
        ]
        for fit in validation.fits
    ]
    return Section(
        "The order to use", [fits_lead(validation), TextTable(head, rows, left=1), order_advice(validation)]
    )
