"""Keeps the best proved bounds of a search, by checking each proof as the search finds it.

So nothing that was proved is lost when a limit is reached, or when a later proof is too large to check. A
listener can be told of each improvement.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

from oracle.answers.answer import Answer, Status, blank_answer
from oracle.answers.question import Question
from oracle.answers.validate import FieldError
from oracle.base.errors import LimitError, ProofError
from oracle.base.limits import Budget
from oracle.check.in_time import WITNESS_SHARE, Halves, undecided
from oracle.check.verify import check_claims, check_subject
from oracle.concepts.kinds import ListedOrWide

Listener: TypeAlias = Callable[[Answer], None]
"""Gets each checked answer that improves on the last."""

UNFINISHED = "the search is still going on"

_INTERIM_SHARE = 0.35
"""The part of the remaining time that the check of an interim proof may take from the search."""

_INTERIM_FAILURES = (LimitError, MemoryError, ProofError)
"""A proof from the middle of a search is passed over if its check raises one of these.

It may be too slow to check, or false because the concept has a conflict that the search has yet to find.
"""


def improves(new: tuple[int, int | None], old: tuple[int, int | None]) -> bool:
    """Whether one of the new bounds is tighter, and neither is looser."""
    keeps_upper = old[1] is None or (new[1] is not None and new[1] <= old[1])
    return new != old and new[0] >= old[0] and keeps_upper


def tightened(answer: Answer, known: Answer | None) -> Answer:
    """Return an undecided answer with each bound, and its proof, taken from `known` where that is tighter.

    Proofs on different groups of variables cannot be mixed, so then `known` gives both or neither.
    """
    if known is None or answer.status is not Status.UNDECIDED or improves(answer.bounds, known.bounds):
        return answer
    if known.space.groups != answer.space.groups:
        return replace(known, reason=answer.reason)
    (lower, upper), (known_lower, known_upper) = answer.bounds, known.bounds
    if known_lower > lower:
        answer = replace(answer, witness=known.witness, bounds=(known_lower, upper))
    if known_upper is not None and (upper is None or known_upper < upper):
        bounds = answer.bounds[0], known_upper
        answer = replace(answer, polynomial=known.polynomial, classifier=known.classifier, bounds=bounds)
    return answer


class CheckAsFound:
    """Checks a search's proofs. `best` is the undecided answer with the tightest bounds that have passed."""

    def __init__(self, concept: ListedOrWide, budget: Budget, listener: Listener) -> None:
        self._concept, self._budget, self._listener = concept, budget, listener
        self.halves = Halves(concept)
        self.best: Answer | None = None

    def start_from(self, earlier: Answer, question: Question) -> None:
        """Check the proofs of an earlier answer, and keep the bounds on the least degree that they give.

        Raises:
            FieldError: the answer is about another concept, or one of its proofs is false.
        """
        witness = earlier.witness if earlier.witness and earlier.witness.degree is not None else None
        polynomial = None if earlier.wrong else earlier.polynomial
        answer = blank_answer(self._concept, question, UNFINISHED)
        budget = self._budget
        try:
            with suppress(LimitError, MemoryError):  # what there is no time to check is left out
                check_subject(
                    replace(answer, space=earlier.space, classes=earlier.classes), self._concept, budget
                )
                answer = replace(answer, space=replace(answer.space, groups=earlier.space.groups))
                lower = self.halves.lower(answer := replace(answer, witness=witness), budget)
                self._keep(answer := replace(answer, bounds=(lower, None)))
                if polynomial is not None:
                    answer = replace(answer, polynomial=polynomial, bounds=(lower, polynomial.degree))
                    self.halves.upper(answer, budget)
                    self._keep(answer)
        except ProofError as fault:
            raise FieldError(f"it does not hold for this concept: {fault}", "earlier") from None

    def found(self, answer: Answer) -> None:
        """Check the search's answer so far.

        A proof that fails here is passed over. If it is still there at the end, the final check decides.
        """
        last = answer.status is not Status.UNDECIDED and not answer.question.optimises
        # When the search is over, this check stands for the final one.
        budget = self._budget.share(1 if last else _INTERIM_SHARE)
        with suppress(*_INTERIM_FAILURES):
            self._keep(self._proved(undecided(answer, UNFINISHED), budget))

    def _keep(self, proved: Answer) -> None:
        """Add a checked answer's bounds to the best."""
        proved = tightened(proved, self.best)
        if improves(proved.bounds, self.best.bounds if self.best else (0, None)):
            self.best = proved
            self._listener(proved)

    def _proved(self, answer: Answer, budget: Budget) -> Answer:
        """Return the answer without whichever of its two proofs fails its check."""
        check_subject(answer, self._concept, budget)
        try:
            lower = self.halves.lower(answer, budget.share(WITNESS_SHARE))
        except _INTERIM_FAILURES:
            answer, lower = replace(answer, witness=None, bounds=(0, answer.bounds[1])), 0
        try:
            self.halves.upper(answer, budget)
        except _INTERIM_FAILURES:
            answer = replace(answer, polynomial=None, bounds=(answer.bounds[0], None))
        check_claims(answer, self._concept, lower, self._budget)
        return answer
