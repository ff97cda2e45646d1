"""The full report on one concept, for people."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse

from oracle.answer.answer import Answer, Status
from oracle.answer.phrases import contents
from oracle.batch.lines import Lines
from oracle.batch.task import Item
from oracle.cli.layout import Page, Section
from oracle.cli.report_classifier import classifier_section
from oracle.cli.report_evidence import evidence_sections
from oracle.cli.report_polynomial import polynomial_sections
from oracle.cli.report_verdict import verdict_section
from oracle.concept.kinds import Concept, Unreadable
from oracle.formats.wording import is_doubt, shorten


@dataclass(frozen=True, slots=True)
class Reports:
    """Renders a chunk. An error has no report: its message goes to stderr."""

    page: Page
    paper_form: bool = False

    def __call__(self, items: Sequence[Item], answers: Sequence[Answer]) -> Lines:
        reports = [
            self.report(item, answer)
            for item, answer in zip(items, answers, strict=True)
            if answer.status is not Status.ERROR and not isinstance(item, Unreadable)
        ]
        return Lines.of(reports, answers)

    def report(self, concept: Concept, answer: Answer) -> str:
        reading = filterfalse(is_doubt, answer.notes)  # doubts go with the verdict
        sections = [
            Section(shorten(answer.name, 4 * self.page.width), [contents(concept), *reading]),
            verdict_section(answer, concept),
            *polynomial_sections(answer, self.paper_form),
            *evidence_sections(answer, concept, self.page.grid_width),
            *([] if answer.classifier is None else [classifier_section(answer.classifier)]),
        ]
        return "".join("\n".join(self.page.section(section)) + "\n\n" for section in sections)[:-1]
