"""Following a search from outside its worker, which is how local jobs and the service enforce limits outright.

The worker reports each improvement of the checked bounds, and how long it may yet take. Its parent keeps the
best report, and kills the worker if it takes longer. The answer is then that report, with the reason.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from oracle.answers.answer import Answer, Status
from oracle.answers.question import Options, Question
from oracle.answers.stack import MOST_VARIABLES
from oracle.base.arithmetic.sparse import stored
from oracle.batch.workers.protocol import Parent, Report
from oracle.check.as_found import improves
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.table import Table

_QUICK_VARIABLES, _QUICK_TO_OPTIMISE = 12, 8
_QUICK_GATES, _QUICK_ROWS, _QUICK_COLUMNS = 1000, 32, 64

_SLACK_SECONDS, _SLACK_SHARE = 0.2, 0.04
"""A worker gets this long past its time, and this share of the time limit, to finish by itself."""
_SOLVER_SECONDS = 1.0
"""Integer solvers stop a little late, and only then hand over their best solution, so they get this too."""


def longest_run(time_limit: float) -> float:
    """The most that any job may take. The search, its check and the classifier each get the limit."""
    return 3 * time_limit + 30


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
    concept: Concept, options: Options, late: float = 0, earlier: Answer | None = None
) -> Answer:
    """Run `answer_one` in a worker, and report its progress to the parent.

    If the worker starts so many seconds `late`, they come off the time limit, up to a quarter of it.
    """
    from oracle.api import answer_one  # a parent that only hands out work loads no solver

    budget = options.budget().part(options.time_limit - min(late, options.time_limit / 4))
    if is_quick(concept, options.question):
        return answer_one(concept, options, budget, earlier=earlier)
    slack = _SLACK_SECONDS + _SLACK_SHARE * options.time_limit + _SOLVER_SECONDS * options.question.optimises

    def listener(answer: Answer | None, seconds: float) -> None:
        Parent.report(Report(answer, seconds + slack, str(budget.spent())))

    listener(None, budget.remaining)
    try:
        return answer_one(concept, options, budget, listener, earlier)
    finally:
        listener(None, math.inf)  # writing the answer out is not limited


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
    """Return the answer of a killed worker. If it was settled by then, only its classifier is missing."""
    if last.status is Status.UNDECIDED:
        return replace(last, reason=reason)
    if last.classifier is not None:
        return last
    return replace(last, notes=(*last.notes, f"the classifier is left out: {reason}"))
