"""A checked answer that has only a part of a study's time, and whose messages name the user's own limit."""

from dataclasses import dataclass, field

from oracle.answer.answer import Answer
from oracle.answer.question import Detail, Options, Question
from oracle.api import answer_one
from oracle.concept.kinds import Concept
from oracle.limits import Budget


@dataclass(frozen=True, slots=True)
class _PartOptions(Options):
    seconds: float = field(kw_only=True)

    def budget(self) -> Budget:
        return Options.budget(self).part(self.seconds)


def answer_in_part(concept: Concept, question: Question, detail: Detail, part: Budget) -> Answer:
    return answer_one(
        concept, _PartOptions(question, detail, part.time_limit, part.memory, seconds=part.seconds)
    )
