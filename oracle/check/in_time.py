"""Checks an answer that the search has just found, within the question's limits.

If the witness or the polynomial cannot be checked in time, it is dropped along with the bound that it would
have proved. The other keeps its bound.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from oracle.answers.answer import Answer, Objective, Status, cleared, misplaced_fields
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.check.verify import check_claims, check_subject, check_upper_bound, proved_lower_bound
from oracle.concepts.kinds import ListedOrWide

WITNESS_SHARE = 0.75
"""The most of the time for checking that the witness may take. The polynomial gets the rest."""


class Halves:
    """Checks the witnesses and the polynomials found for one concept and one question, each only once.

    A check that ran out of time is tried again only if there is clearly more.
    """

    def __init__(self, concept: ListedOrWide) -> None:
        self._concept = concept
        self._last: dict[object, tuple[tuple[object, ...], float, Any]] = {}

    def lower(self, answer: Answer, budget: Budget) -> int:
        """The lower bound that the witness proves."""
        return int(self._once(proved_lower_bound, answer, budget, answer.witness))

    def upper(self, answer: Answer, budget: Budget) -> None:
        self._once(check_upper_bound, answer, budget, answer.polynomial, answer.wrong)

    def _once(self, check: Callable[..., Any], answer: Answer, budget: Budget, *proof: object) -> Any:
        """Run a check, unless its last run was on these very objects. Equal ones are checked again."""
        subject = (answer.space, *proof)
        before, seconds, outcome = self._last.get(check, ((), 0.0, None))
        same = list(map(id, before)) == list(map(id, subject))
        if not same or (isinstance(outcome, LimitError) and budget.remaining > 1.5 * seconds):
            seconds = budget.remaining
            try:
                outcome = check(answer, self._concept, budget)
            except LimitError as limit:
                outcome = type(limit)(str(limit))  # without its traceback, which holds the check's arrays
            self._last[check] = subject, seconds, outcome
        if isinstance(outcome, LimitError):
            raise outcome
        return outcome


def checked(answer: Answer, concept: ListedOrWide, budget: Budget, halves: Halves | None = None) -> Answer:
    """Return as much of the answer as passes `check_proof` in time. A false claim raises `ProofError`.

    `halves` remembers what was checked during the search.
    """
    halves, lower = halves or Halves(concept), 0
    check_subject(answer, concept, budget)
    try:
        lower = halves.lower(answer, budget.share(WITNESS_SHARE))
    except (LimitError, MemoryError) as limit:
        answer = _without_witness(answer, limit_reason(limit))
    try:
        halves.upper(answer, budget)
    except (LimitError, MemoryError) as limit:
        answer = _without_polynomial(answer, limit_reason(limit))
    try:
        check_claims(answer, concept, lower, budget)
    except (LimitError, MemoryError) as limit:
        if answer.certificates:
            answer = _without_certificates(answer, limit_reason(limit))
            return checked(answer, concept, budget.with_overtime(), halves)
        answer = undecided(answer, f"the result was found, but not checked: {limit_reason(limit)}")
        check_claims(answer, concept, lower, budget.with_overtime())
    return answer


def _without_witness(answer: Answer, cause: str) -> Answer:
    reason = f"a witness that k is at least {answer.bounds[0]} was found, but not checked: {cause}"
    answer, question = replace(answer, witness=None, bounds=(0, answer.bounds[1])), answer.question
    least_asked = question.degree is None and question.terms is None
    if answer.status is Status.SOLVED and not least_asked and question.minimise is None:
        return answer
    return undecided(answer, reason)


def _without_polynomial(answer: Answer, cause: str) -> Answer:
    assert answer.polynomial is not None
    reason = f"a polynomial of degree {answer.polynomial.degree} was found, but not checked: {cause}"
    answer = replace(answer, polynomial=None, bounds=(answer.bounds[0], None))
    return answer if answer.status is Status.INSEPARABLE else undecided(answer, reason)


def _without_certificates(answer: Answer, cause: str) -> Answer:
    degrees = {certificate.degree for certificate in answer.certificates}

    def trusting(entry: Objective) -> Objective:
        return replace(entry, rests_on_solver=entry.rests_on_solver or entry.degree in degrees)

    return replace(
        answer,
        certificates=(),
        objective=answer.objective and trusting(answer.objective),
        errors_by_degree=tuple(map(trusting, answer.errors_by_degree)),
        notes=(*answer.notes, f"a certificate of the bound was found, but not checked: {cause}"),
    )


def undecided(answer: Answer, reason: str) -> Answer:
    """Return the answer with its bounds and no other claim. A polynomial that gives up rows proves no bound."""
    polynomial = None if answer.wrong else answer.polynomial
    answer = replace(answer, status=Status.UNDECIDED, reason=reason, degree=None, polynomial=polynomial)
    return cleared(answer, misplaced_fields(answer))
