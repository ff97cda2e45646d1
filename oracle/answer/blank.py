"""The answer that every search starts from."""

from oracle.answer.answer import Answer, Status
from oracle.answer.question import Question
from oracle.classifier.base import BOOLEAN_CLASSES
from oracle.concept.kinds import Concept, space_of
from oracle.concept.table import Table


def blank_answer(concept: Concept, question: Question, reason: str | None = None) -> Answer:
    """An undecided answer that claims nothing, to be filled in with `dataclasses.replace`."""
    classes = concept.classes if isinstance(concept, Table) else BOOLEAN_CLASSES
    return Answer(
        concept.name,
        space_of(concept),
        Status.UNDECIDED,
        classes=classes,
        question=question,
        reason=reason,
        notes=concept.notes,
    )
