"""An explanation for people at a terminal: the answer's report, then the structure behind it."""

from collections.abc import Iterator

from oracle.answer.explanation import Explanation
from oracle.answer.question import Detail
from oracle.concept.kinds import Concept
from oracle.formats.wording import amount
from oracle.report.findings import errors_remarks, errors_text, findings, needed_model, order_name
from oracle.report.terminal.answer import Reports
from oracle.report.terminal.layout import Screen, Section, TextTable


def explanation_sections(explanation: Explanation, concept: Concept, screen: Screen) -> Iterator[Section]:
    answer = explanation.answer
    yield from Reports(screen).sections(concept, answer.trimmed(Detail.PROOF))
    if any(entry.value for entry in explanation.errors):
        rows = [[order_name(answer, entry.degree), errors_text(entry)] for entry in explanation.errors]
        remarks = errors_remarks(explanation.errors, concept)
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
    yield Section("Parameters", [TextTable([], rows, left=1)])
    for finding in findings(explanation):
        yield Section(
            finding.title + f" ({finding.gloss})" * bool(finding.gloss), [*finding.lines, *finding.details]
        )
