"""Works out an explanation: the checked answer, its structure, and how close each lower order comes."""

import math
from dataclasses import replace

from oracle.answers.answer import Answer, Objective, blank_answer
from oracle.answers.classifiers.base import free_parameters
from oracle.answers.question import Conflicts, Detail, Minimise, Options, Question
from oracle.api import answer_one
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.check.as_found import Listener
from oracle.concepts.kinds import Concept, Listed, ListedOrWide, is_wide, list_if_narrow
from oracle.concepts.space import BINARY_LEVELS
from oracle.concepts.table import Table, dense_twin
from oracle.studies.explain.boolean.listed import add_truth_table, add_wide_formula
from oracle.studies.explain.boolean.unate_formula import unate_formula
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.result import (
    TESTS,
    ExplainOptions,
    Explanation,
    ModelSize,
    Omission,
    Part,
    Trend,
)
from oracle.studies.explain.shuffles import add_shuffles
from oracle.studies.explain.table.structure import add_table
from oracle.studies.teach.linear import Threshold

_WEIGHTS = {
    "answer": 10,
    "structure": 2,
    Part.ERRORS: 1,
    Part.INTERACTIONS: 3,
    Part.SHUFFLES: 10,
    Part.CROSS_VALIDATION: 10,
}
"""The steps share the time limit in these proportions. What one leaves unused goes to those after it."""

_ERRORS_SHARE = 0.1
"""The most of the limit for the fewest errors.

They can take as long as they are given, and ranges say nearly as much.
"""

_MAJORITY_SHARE = 0.25
"""The part of the answer's time for the majority rule.

A degree that takes longer is seldom more than memory.
"""

_ORDERS_LISTED = 4


def explain_one(concept: Concept, options: ExplainOptions, listener: Listener | None = None) -> Explanation:
    """Explain a concept, all within the one time limit. `listener` is told of each better answer."""
    budget = options.budget()
    waiting = {step: weight for step, weight in _WEIGHTS.items() if step not in TESTS or step in options.tests}
    if not concept.space.tabular:
        del waiting[Part.INTERACTIONS]

    def seconds_for(step: str) -> float:
        total = sum(waiting.values())
        return budget.remaining * waiting.pop(step) / total

    try:
        concept = list_if_narrow(dense_twin(concept, "an explanation"), budget)
    except (LimitError, MemoryError) as limit:
        return unexplained(concept, options, limit_reason(limit))
    answering = budget.part(seconds_for("answer"))
    answer, majority = answer_one(concept, options, answering, listener), None
    if listener is not None:
        listener(answer)
    if answer.conflicts and concept.space.tabular:
        majority = answer_one(
            concept, options.with_conflicts(Conflicts.MAJORITY), answering.share(_MAJORITY_SHARE)
        )
    found = replace(structure(concept, answer, budget.part(seconds_for("structure"))), majority=majority)
    draft = Draft(found, budget.part(min(seconds_for(Part.ERRORS), _ERRORS_SHARE * budget.time_limit)))
    if is_wide(concept):
        draft.omit("the concept is too wide to list", Part.ERRORS, *options.tests)
        return draft.explanation
    add_fewest_errors(draft, concept)
    if options.shuffles:
        draft.budget = budget.part(seconds_for(Part.SHUFFLES))
        add_shuffles(draft, concept, options.shuffles)
    if options.folds or concept.space.tabular:
        from oracle.studies.explain.cross_validation import add_held_out  # it loads SciPy

        draft.budget = budget.share(1)
        add_held_out(draft, concept, options.folds)
    return draft.explanation


def unexplained(concept: Concept, options: ExplainOptions, reason: str) -> Explanation:
    """The undecided result for a concept on which no work was done."""
    undecided = blank_answer(concept, options.question, reason)
    unasked = {*TESTS} - {*options.tests} | (set() if concept.space.tabular else {Part.INTERACTIONS})
    parts = (part for part in Part if part not in unasked)
    return Explanation(undecided, left_out=tuple(Omission(part, reason) for part in parts))


def as_explained(concept: Concept, explanation: Explanation) -> Concept:
    """The concept in the form that reports need: listed, unless that has already run out of time."""
    return list_if_narrow(concept) if explanation.model_sizes else concept


def add_fewest_errors(draft: Draft, concept: Listed) -> None:
    """Add the fewest errors at each order, from a short search and from what the answer has proved."""
    fewest = answer_one(concept, Options(Question(minimise=Minimise.ERRORS), Detail.DEGREE), draft.budget)
    if fewest.errors_by_degree:
        draft.add(errors=within_bounds(fewest.errors_by_degree, *draft.answer.bounds))
    elif fewest.bounds[1] is None:
        draft.omit(str(fewest.reason), Part.ERRORS)
    else:  # it found a separator but did not prove it least, which the answer may have done
        draft.omit(str(draft.budget.spent()), Part.ERRORS)


def within_bounds(errors: tuple[Objective, ...], lower: int, upper: int | None) -> tuple[Objective, ...]:
    """Tighten the errors by the bounds on the least degree: some error below `lower`, and none at `upper`.

    The answer had ten times as long as the search for errors, which may not have got that far.
    """
    entries = list(errors[:upper])
    while upper is not None and len(entries) < upper and entries[-1].value:
        entries.append(Objective(entries[-1].value, 0, False, len(entries)))
    entries = [replace(each, bound=max(each.bound, int(each.degree < lower))) for each in entries]
    if upper is not None and all(each.value for each in entries):
        entries.append(Objective(0, 0, False, upper))
    return tuple(entries)


def structure(concept: ListedOrWide, answer: Answer, budget: Budget) -> Explanation:
    """Work out all of an explanation that needs no solver, given the concept's checked answer."""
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
