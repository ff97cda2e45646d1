"""Checking each proof as the search finds it, for a listener who may have to stop the search at any moment.

A listener that keeps the last answer it was told of loses nothing that was proved. It is also told by when
the work should be over, so that it can tell a search that overruns from the check of a finished one.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

from oracle.answers.answer import Answer, Status
from oracle.base.limits import Budget
from oracle.check.in_time import INTERIM_FAILURES, Halves, settled_seconds, undecided
from oracle.check.verify import check_claims, check_subject
from oracle.concepts.kinds import ListedOrWide

Listener: TypeAlias = Callable[[Answer | None, float], None]
"""Gets a checked answer that improves on the last, or None, and the seconds that the work now has left."""

UNFINISHED = "the search is still going on"

_SHARE, _LEAST_SECONDS = 0.25, 0.2
"""The part of the remaining time that the check of an interim proof may take from the search."""


def improves(new: tuple[int, int | None], old: tuple[int, int | None]) -> bool:
    """Whether one of the new bounds is tighter, and neither is looser."""
    keeps_upper = old[1] is None or (new[1] is not None and new[1] <= old[1])
    return new != old and new[0] >= old[0] and keeps_upper


class CheckAsFound:
    """`best` is the undecided answer with the tightest bounds that have been checked."""

    def __init__(self, concept: ListedOrWide, search: Budget, listener: Listener) -> None:
        self._concept, self._search, self._listener = concept, search, listener
        self.halves = Halves(concept)
        self.best: Answer | None = None

    def found(self, answer: Answer) -> None:
        """Takes the search's unchecked answer so far.

        A proof that fails here is passed over. If it is still there at the end, the final check decides.
        """
        last = answer.status is not Status.UNDECIDED and not answer.question.optimises
        if last:  # the search is over, so this check gets the final one's clock, and stands for it
            seconds = settled_seconds(self._search)
            self._listener(None, 2 * seconds)
        else:
            seconds = max(_LEAST_SECONDS, _SHARE * self._search.remaining)
        with suppress(*INTERIM_FAILURES):
            proved = self._proved(undecided(answer, UNFINISHED), seconds)
            if improves(proved.bounds, self.best.bounds if self.best else (0, None)):
                self.best = proved
                self._listener(proved, self._search.remaining)
                return
        if last:
            self._listener(None, self._search.remaining)

    def _proved(self, answer: Answer, seconds: float) -> Answer:
        """Each half that fails gives way to the one that was checked before."""
        known = self.best if self.best and self.best.space == answer.space else None
        check_subject(answer, self._concept, self._search.part(seconds))
        try:
            lower = self.halves.lower(answer, self._search.part(seconds))
        except INTERIM_FAILURES:
            witness, lower = (known.witness, known.bounds[0]) if known else (None, 0)
            answer = replace(answer, witness=witness, bounds=(lower, answer.bounds[1]))
        try:
            self.halves.upper(answer, self._search.part(seconds))
        except INTERIM_FAILURES:
            polynomial, upper = (known.polynomial, known.bounds[1]) if known else (None, None)
            answer = replace(answer, polynomial=polynomial, bounds=(answer.bounds[0], upper))
        budget = self._search.part(seconds)
        check_claims(answer, self._concept, lower, budget)
        return answer
