"""The answer that every search starts from."""

from oracle.answer.answer import Answer, Status
from oracle.answer.question import Question
from oracle.concept.kinds import Concept


def blank_answer(concept: Concept, question: Question, reason: str | None = None) -> Answer:
    """An undecided answer that claims nothing, to be filled in with `dataclasses.replace`."""
    return Answer(
        concept.name,
        concept.space,
        Status.UNDECIDED,
        classes=concept.classes,
        question=question,
        reason=reason,
        notes=concept.notes,
    )
