"""The full report on one concept, for people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oracle.answers.answer import Answer, Status
from oracle.base.wording import shorten
from oracle.batch.task import Item
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, Unreadable, conflicts_of
from oracle.report.lines import Lines
from oracle.report.phrases import contents
from oracle.report.terminal.classifier import classifier_section
from oracle.report.terminal.evidence import evidence_sections, set_aside_sections
from oracle.report.terminal.layout import Screen, Section
from oracle.report.terminal.polynomial import polynomial_sections
from oracle.report.terminal.verdict import verdict_section


@dataclass(frozen=True, slots=True)
class Reports:
    """Writes a report for each answer of a chunk. An error gets none, as its message goes to stderr.

    With `follow_up`, the user did not ask for the majority rule. A concept with conflicts is then reported,
    and counted, as inseparable, and the answer about the rest follows.
    """

    screen: Screen
    paper_form: bool = False
    follow_up: bool = False

    def __call__(self, items: Sequence[Item], answers: Sequence[Answer]) -> Lines:
        reports, counted = [], []
        for item, answer in zip(items, answers, strict=True):
            if isinstance(item, Unreadable):
                counted.append(answer)
                continue
            as_given = _as_given(item, answer) if self.follow_up else None
            counted.append(as_given or answer)
            if answer.status is not Status.ERROR:
                reports.append(self.screen.text(self.sections(item, answer, as_given)))
        return Lines.of(reports, counted)

    def sections(self, concept: Concept, answer: Answer, as_given: Answer | None = None) -> Iterator[Section]:
        yield Section(shorten(answer.name, 4 * self.screen.width), [contents(concept), *answer.notes])
        if as_given is not None:
            yield verdict_section(as_given, concept)
            yield from evidence_sections(as_given, concept, self.screen.table_width)
        yield from set_aside_sections(answer, unasked=as_given is not None)
        yield verdict_section(answer, concept)
        yield from polynomial_sections(answer, self.paper_form)
        yield from evidence_sections(answer, concept, self.screen.table_width)
        if answer.classifier is not None:
            yield classifier_section(answer.classifier)


def _as_given(concept: Concept, answer: Answer) -> Answer | None:
    """The answer that the concept's conflicts give without the majority rule, if it has any."""
    if answer.status is Status.ERROR:
        return None
    conflicts = (
        tuple((point,) for point in answer.set_aside) if isinstance(concept, Formula) else conflicts_of(concept)
    )
    if not conflicts:
        return None
    return Answer(
        answer.name,
        answer.space,
        Status.INSEPARABLE,
        classes=answer.classes,
        conflicts=conflicts,
    )
