"""`teach`: data from which maximum likelihood learns a concept."""

from dataclasses import replace

from oracle.answers.answer import Answer, Status
from oracle.answers.question import Detail, Options, Question
from oracle.api import answer_one
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.concepts.kinds import Concept, list_if_narrow
from oracle.concepts.table import dense_twin
from oracle.studies.teach.boolean import as_boolean, describable, is_partial
from oracle.studies.teach.result import Lesson, Outcome, Teaching, TeachOptions
from oracle.studies.teach.teacher import mislead, teach_from

_PARTIAL = (
    "where the concept gives a point no label, the examples follow one polynomial that separates the rest"
)


def teach_one(concept: Concept, options: TeachOptions) -> Teaching:
    """Find the kind of data set that is asked for, or the reason why there is none."""
    budget, kind = Budget(options.time_limit, options.memory_limit), options.kind
    concept = as_boolean(dense_twin(concept, "teaching"))
    blank = untaught(concept, options)
    try:
        concept = list_if_narrow(concept, budget)
        if kind is Lesson.MISLEADING:
            return mislead(describable(concept), blank, budget)
        if kind is Lesson.DESCRIPTION:
            describable(concept)
        teaching = teach_from(_separated(concept, kind, budget), concept, blank, budget)
    except (LimitError, MemoryError) as limit:
        return replace(blank, reason=limit_reason(limit))
    guessed = teaching.examples and is_partial(concept)
    return replace(teaching, notes=(*teaching.notes, _PARTIAL)) if guessed else teaching


def untaught(concept: Concept, options: TeachOptions, reason: str | None = None) -> Teaching:
    """The undecided result for a concept on which no work was done."""
    name, variables = concept.name, concept.variables
    return Teaching(name, variables, options.kind, Outcome.UNDECIDED, reason=reason, notes=concept.notes)


def _separated(concept: Concept, kind: Lesson, budget: Budget) -> Answer:
    """The least degree; but only noisy data can use one above 1, so for the others the search stops there."""

    def ask(question: Question, detail: Detail) -> Answer:
        budget.check()
        return answer_one(concept, Options(question, detail), budget.share(1))

    if kind is Lesson.NOISY:
        return ask(Question(), Detail.FULL)
    answer = ask(Question(degree=1), Detail.PROOF)
    may_be_constant = answer.status is Status.SOLVED and answer.bounds[0] == 0
    return ask(Question(), Detail.PROOF) if may_be_constant else answer
