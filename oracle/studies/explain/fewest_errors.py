"""The fewest errors at each order, from a short search and from what the answer has already proved."""

from dataclasses import replace

from oracle.answers.answer import Objective
from oracle.answers.question import Detail, Minimise, Options, Question
from oracle.api import answer_one
from oracle.concepts.kinds import Listed
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.result import Part


def add_fewest_errors(draft: Draft, concept: Listed) -> None:
    fewest = answer_one(concept, Options(Question(minimise=Minimise.ERRORS), Detail.DEGREE), draft.budget)
    if fewest.errors_by_degree:
        draft.add(errors=within_bounds(fewest.errors_by_degree, *draft.answer.bounds))
    elif fewest.bounds[1] is None:
        draft.omit(str(fewest.reason), Part.ERRORS)
    else:  # it found a separator but did not prove it least, which the answer may have done
        draft.omit(str(draft.budget.spent()), Part.ERRORS)


def within_bounds(errors: tuple[Objective, ...], lower: int, upper: int | None) -> tuple[Objective, ...]:
    """With what the bounds on the least degree add: an error at each order below `lower`, and none at `upper`.

    The answer had ten times as long as the search for errors, which may not have got that far.
    """
    entries = list(errors[:upper])
    while upper is not None and len(entries) < upper and entries[-1].value:
        entries.append(Objective(entries[-1].value, 0, False, len(entries)))
    entries = [replace(each, bound=max(each.bound, int(each.degree < lower))) for each in entries]
    if upper is not None and all(each.value for each in entries):
        entries.append(Objective(0, 0, False, upper))
    return tuple(entries)
