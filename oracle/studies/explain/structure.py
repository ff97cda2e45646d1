"""Everything in an explanation that needs no solver, given the concept's checked answer."""

import math

from oracle.answers.answer import Answer
from oracle.answers.classifiers.base import free_parameters
from oracle.base.limits import Budget
from oracle.concepts.kinds import ListedOrWide, is_wide
from oracle.concepts.space import BINARY_LEVELS
from oracle.concepts.table import Table
from oracle.studies.explain.boolean.listed import add_truth_table
from oracle.studies.explain.boolean.unate_formula import unate_formula
from oracle.studies.explain.boolean.wide import add_wide_formula
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.result import Explanation, ModelSize, Part, Trend
from oracle.studies.explain.table.structure import add_table
from oracle.studies.teach.linear import Threshold

_ORDERS_LISTED = 4


def structure(concept: ListedOrWide, answer: Answer, budget: Budget) -> Explanation:
    draft = Draft(Explanation(answer), budget)
    draft.add(model_sizes=_model_sizes(answer))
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


def _model_sizes(answer: Answer) -> tuple[ModelSize, ...]:
    """The lowest orders, the concept's own, and the full table; or the Gaussian models, for numbers."""
    space, classes = answer.space.ungrouped, len(answer.classes)
    varying, numeric = sum(size > 1 for size in space.sizes), len(space.numeric_axes)
    cells, covariances = math.prod(filter(None, space.sizes)), math.comb(numeric + 1, 2)

    def size(model: str, order: int | None, each: int, shared: int = 0) -> ModelSize:
        return ModelSize(model, order, free_parameters(classes, each, shared))

    if numeric and not varying:
        return (
            size("shared covariance", 1, numeric, covariances),
            size("Gaussian naive Bayes", 2, 2 * numeric),
            size("full covariance", 2, numeric + covariances),
        )
    if numeric:
        naive = sum(levels - 1 if levels else 2 for levels in space.sizes)
        full = cells * (1 + numeric + covariances) - 1
        return size("naive Bayes", None, naive), size("full table of Gaussians", None, full)
    orders = sorted({*range(1, _ORDERS_LISTED + 1), answer.degree or 1} & set(range(1, varying)))
    lower = [size("naive Bayes" if k == 1 else f"order {k}", k, space.count_terms(k) - 1) for k in orders]
    return *lower, size("full table", varying, cells - 1)
