"""Choose and run the search for a plain question: the least degree, one degree, or one family of terms."""

from dataclasses import replace

from oracle.answers.answer import Answer, Status, blank_answer
from oracle.answers.families import named_family
from oracle.answers.question import Method, Question
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.concepts.kinds import ListedOrWide, conflicts_of, is_wide
from oracle.concepts.table import Table
from oracle.search.bounds import Bounds, with_bounds
from oracle.search.cube.truth_table import search_cube
from oracle.search.grid.decide import search_grid_by_lp
from oracle.search.grid.grid import Grid
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.race import search_rows, separate_rows


def search(concept: ListedOrWide, question: Question, budget: Budget, method: Method = Method.AUTO) -> Answer:
    """The unchecked answer, without a classifier, to a question's `degree` and `terms`.

    A limit gives an undecided answer with the bounds so far.
    """
    if is_wide(concept):
        from oracle.search.wide.formula import search_wide

        return search_wide(concept, question, budget, method)
    answer = blank_answer(concept, question)
    family = None if question.terms is None else named_family(answer.space, question.terms)
    if conflicts := conflicts_of(concept):
        return replace(answer, status=Status.INSEPARABLE, conflicts=conflicts)
    bounds = Bounds(question.degree)
    if (proved := budget.proved) and proved.question == question and family is None:
        bounds.polynomial, bounds.witness = proved.polynomial, proved.witness
    if tell := budget.found:
        bounds.improved = lambda _: tell(with_bounds(answer, bounds))
    try:
        if family is not None:
            bounds.record(separate_rows(Rows.distinct(concept, budget), Family.of(family), budget, method))
        elif isinstance(concept, Table):
            search_rows(Rows.distinct(concept, budget), bounds, budget, method)
        elif method is Method.LP:
            search_grid_by_lp(Grid.cube(concept.labels), bounds, budget)
        else:
            search_cube(concept.labels, bounds, budget)
    except (LimitError, MemoryError) as limit:
        return with_bounds(answer, bounds, limit_reason(limit))
    return with_bounds(answer, bounds)
