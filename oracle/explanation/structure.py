"""Everything in an explanation that needs no solver, given the concept's checked answer."""

from oracle.answer.answer import Answer
from oracle.answer.explanation import Explanation, Part, Trend
from oracle.concept.kinds import ListedOrWide, is_wide
from oracle.concept.space import BINARY_LEVELS
from oracle.concept.table import Table
from oracle.explanation.boolean.listed import add_truth_table
from oracle.explanation.boolean.unate_formula import unate_formula
from oracle.explanation.boolean.wide import add_wide_formula
from oracle.explanation.draft import Draft
from oracle.explanation.model_sizes import model_sizes
from oracle.explanation.table.structure import add_table
from oracle.limits import Budget
from oracle.teaching.linear import Threshold


def structure(concept: ListedOrWide, answer: Answer, budget: Budget) -> Explanation:
    draft = Draft(answer, budget)
    draft.add(model_sizes=model_sizes(answer))
    if draft.linear:
        _add_unate_formula(draft)
    if isinstance(concept, Table):
        add_table(draft, concept)
    elif is_wide(concept):
        add_wide_formula(draft, concept)
    else:
        add_truth_table(draft, concept)
    if any(entry.trend is Trend.BINATE for entry in draft.explanation.unateness or ()):
        draft.add(unate=False)
    return draft.explanation


def _add_unate_formula(draft: Draft) -> None:
    """Theorem 4.2. A formula can name a table's columns only if they hold 0 and 1."""
    space, polynomial = draft.answer.space, draft.answer.polynomial
    draft.add(unate=True)
    if polynomial is not None and all(column.levels == BINARY_LEVELS for column in space.columns or ()):
        with draft.attempt(Part.UNATE_FORMULA):
            rule = Threshold.of(space, polynomial)
            draft.add(unate_formula=unate_formula(rule, space.variables, draft.budget))
