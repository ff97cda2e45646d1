"""`audit`, which is also what a client with `verify=True` does with each result."""

import math

from oracle.answers.answer import Answer
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.check.coverage import Report, report_on
from oracle.check.verify import check_answer
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, list_if_narrow
from oracle.concepts.table import dense_twin
from oracle.studies.explain.result import Explanation
from oracle.studies.learn.result import Learning
from oracle.studies.separation.result import Separation
from oracle.studies.teach.result import Teaching

Result = Answer | Separation | Learning | Teaching | Explanation


def audit(result: Result, concept: Concept | str, *, time_limit: float = math.inf) -> tuple[str, ...]:
    """Check a result of `solve`, `learn`, `teach`, `explain` or `separation`, and return its unchecked claims.

    >>> from oracle import solve
    >>> audit(solve("a ^ b"), "a ^ b")
    ()

    Each claim reads "field: what it claims". No solver is used.

    Raises:
        ProofError: a claim is false, or lacks a proof that it should have.
        LimitError: the time limit came first.
    """
    return checked_report(result, as_concept(concept, lenient=True), Budget(time_limit)).unchecked


def checked_report(result: Result, concept: Concept, budget: Budget) -> Report:
    """The checks of a learning and of a teaching are imported only when needed, as they load the learners."""
    listed = list_if_narrow(concept, budget)
    if isinstance(result, Answer | Separation):
        return report_on(result, check_answer(result, listed, budget))
    if isinstance(result, Explanation):
        return report_on(result, check_answer(result.answer, listed, budget))
    if isinstance(result, Learning):
        from oracle.studies.learn.audit import check_learning

        check_learning(result, listed := dense_twin(listed, "learning"), budget)
    elif isinstance(result, Teaching):
        from oracle.studies.teach.audit import check_teaching
        from oracle.studies.teach.boolean import as_boolean

        check_teaching(result, listed := list_if_narrow(as_boolean(dense_twin(listed, "teaching"))), budget)
    else:
        raise InputError(f"this is no result that can be checked: {result!r:.60}")
    return report_on(result, listed)
