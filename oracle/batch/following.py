"""Following a search from outside its worker, which is how local jobs and the service enforce limits outright.

The worker reports each improvement of the checked bounds. Its parent keeps the best report, and kills the
worker if it outlasts the time limit. The answer is then that report, with the reason.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from oracle.answers.answer import Answer, Status
from oracle.answers.question import Options, Question
from oracle.answers.stack import MOST_VARIABLES
from oracle.base.arithmetic.sparse import stored
from oracle.base.limits import Budget, ending_in
from oracle.batch.workers.protocol import Parent, Report
from oracle.check.as_found import UNFINISHED, Listener, improves
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.table import Table

_QUICK_VARIABLES, _QUICK_TO_OPTIMISE = 12, 8
_QUICK_GATES, _QUICK_ROWS, _QUICK_COLUMNS = 1000, 32, 64

_SLACK_SECONDS, _SLACK_SHARE = 0.5, 0.05
"""A worker gets this long past its time, and this share of the time limit, to finish by itself."""


def slack(time_limit: float) -> float:
    """Return the seconds past a time limit at which a worker is killed."""
    return _SLACK_SECONDS + _SLACK_SHARE * time_limit


def time_to_start(since: float, time_limit: float) -> float:
    """Return the seconds that a worker's start counts for. A short limit keeps three quarters for work."""
    return min(max(0, time.monotonic() - since), time_limit / 4)


@contextmanager
def held_to(time_limit: float, spent: float = 0, quick: bool = False) -> Iterator[Listener | None]:
    """Give the work in this block what is left of a time limit, and have the parent kill it if it takes longer.

    Yields a listener that sends answers to the parent, or None if the work is too `quick` to be followed.
    """
    left = max(0.0, time_limit - spent)
    with ending_in(left):
        if quick or Parent.connection is None:
            yield None
            return
        due, overdue = time.monotonic() + left + slack(time_limit), str(Budget(time_limit).spent())

        def report(answer: Answer | None) -> None:
            Parent.report(Report(answer, due - time.monotonic(), overdue))

        report(None)
        try:
            yield report
        finally:
            Parent.report(Report(None, math.inf, ""))  # writing the answer out is not limited


def is_quick(item: Concept | Unreadable, question: Question) -> bool:
    """Whether the concept is so small that no step of its search can be long, and it need not be followed."""
    if isinstance(item, Unreadable):
        return True
    if isinstance(item, Table):
        small = len(item.labels) <= _QUICK_ROWS and len(item.columns) <= _QUICK_COLUMNS
        return small and stored(item.values).dtype != object
    if isinstance(item, Formula) and len(item.gates) > _QUICK_GATES:
        return False
    n = len(item.variables)
    if n <= _QUICK_TO_OPTIMISE or (n <= MOST_VARIABLES and question.asks_linear_weights):
        return True
    return n <= _QUICK_VARIABLES and not question.optimises


def answer_followed(
    concept: Concept, options: Options, spent: float = 0, earlier: Answer | None = None
) -> Answer:
    """Run `answer_one` in a worker, and report its progress to the parent.

    So many seconds of the time limit are already `spent`, as on reading the concept.
    """
    from oracle.api import answer_one  # a parent that only hands out work loads no solver

    with held_to(options.time_limit, spent, is_quick(concept, options.question)) as listener:
        return answer_one(concept, options, listener=listener, earlier=earlier)


@dataclass(eq=False, slots=True)
class Best:
    """Keeps the best answer that a worker has reported. A job that starts again reports worse ones at first.

    `improved` is called with each undecided answer that tightens the bounds.
    """

    improved: Callable[[Answer], object] = lambda _: None
    answer: Answer | None = None

    def hear(self, answer: Answer) -> None:
        bounds = self.answer.bounds if self.answer else (0, None)
        if improves(answer.bounds, bounds) and answer.status is Status.UNDECIDED:
            self.improved(answer)
        if not improves(bounds, answer.bounds):
            self.answer = answer


def stopped(last: Answer, reason: str) -> Answer:
    """Return the answer of a killed worker. If it was settled by then, only its classifier is unfinished."""
    if last.status is Status.UNDECIDED:
        return replace(last, reason=reason)
    if UNFINISHED not in last.notes:
        return last
    note = f"the classifier is only the polynomial's posterior: {reason}"
    return replace(last, notes=tuple(note if each == UNFINISHED else each for each in last.notes))
