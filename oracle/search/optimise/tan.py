"""A tree of pairs as an answer. Only degree 2 needs a search: below, no pair is needed; above, none helps."""

from dataclasses import replace

from oracle.answers.answer import Answer, Status
from oracle.answers.question import Options, Question
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.concepts.kinds import ListedOrWide, is_wide
from oracle.search.least_degree import search
from oracle.search.optimise.refusals import check_categorical, too_wide
from oracle.search.optimise.tan_forests import find_tree


def answer_tan(concept: ListedOrWide, options: Options, budget: Budget) -> Answer:
    check_categorical(concept, "a tree-augmented naive Bayes classifier")
    answer = replace(_search_up_to_two(concept, budget), question=options.question)
    if answer.degree != 2 or answer.polynomial is None:
        return answer
    if is_wide(concept):
        raise too_wide(concept, "naive Bayes will not do, and the search for a tree")
    try:
        found = find_tree(concept, answer.polynomial, options.backend, budget)
    except (LimitError, MemoryError) as limit:
        return replace(answer, status=Status.UNDECIDED, degree=None, reason=limit_reason(limit))
    if found.polynomial is not None:
        return replace(answer, polynomial=found.polynomial)
    return replace(answer, status=Status.INSEPARABLE, degree=None, obstructions=found.obstructions)


def _search_up_to_two(concept: ListedOrWide, budget: Budget) -> Answer:
    """The least degree if it is at most 2, and otherwise "inseparable". The best witness is kept."""
    answer = search(concept, Question(0), budget)
    while answer.status is Status.INSEPARABLE and not answer.conflicts and answer.bounds[0] <= 2:
        below, answer = answer, search(concept, Question(answer.bounds[0]), budget)
        if answer.bounds[0] < below.bounds[0] and answer.space == below.space:
            answer = replace(answer, witness=below.witness, bounds=(below.bounds[0], answer.bounds[1]))
    return answer
