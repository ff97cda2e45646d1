"""`explain`, `learn`, `teach` and `separation` for the command line, in a worker that is held to the limits."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, Unpack

from oracle.answer.explanation import ExplainKeywords, ExplainOptions, Explanation, explain_options
from oracle.answer.learning import Learning, LearnKeywords, LearnOptions
from oracle.answer.question import LEAST_DEGREE
from oracle.answer.separation import Separation, SeparationKeywords, SeparationOptions
from oracle.answer.teaching import Teaching, TeachKeywords, TeachOptions
from oracle.batch.following import Best, is_quick, longest_run, stopped
from oracle.batch.local import CAN_FORK, LocalPool
from oracle.concept.kinds import Concept
from oracle.diagnosis.separation import diagnose, undiagnosed
from oracle.errors import LimitError
from oracle.explanation.explain import explain_one, overrun, unexplained
from oracle.learning.learn import learn_one, unlearned
from oracle.limits import default_memory_limit
from oracle.machine import usable_cores
from oracle.teaching.teach import teach_one, untaught
from oracle.workers.pool import Limits
from oracle.workers.protocol import Parent, Report
from oracle.workers.tuning import allowed_threads, blas_threads

_Result = TypeVar("_Result")


class LocalStudies(LocalPool):
    """The library's functions of the same names. If the worker has to be stopped, the result is undecided."""

    def __init__(self) -> None:
        super().__init__(1)

    def explain(self, concept: Concept, **keywords: Unpack[ExplainKeywords]) -> Explanation:
        options, best = explain_options(**keywords), Best()

        def abandon(concept: Concept, options: ExplainOptions, reason: str) -> Explanation:
            blank = unexplained(concept, options, reason)
            return replace(blank, answer=stopped(best.answer, reason)) if best.answer else blank

        factor = overrun(options.shuffles, options.folds)
        return self._study(_explain_followed, abandon, concept, options, factor, best)

    def learn(self, concept: Concept, **keywords: Unpack[LearnKeywords]) -> Learning:
        return self._study(learn_one, unlearned, concept, LearnOptions.of(**keywords))

    def teach(self, concept: Concept, **keywords: Unpack[TeachKeywords]) -> Teaching:
        return self._study(teach_one, untaught, concept, TeachOptions.of(**keywords))

    def separation(self, table: Concept, **keywords: Unpack[SeparationKeywords]) -> Separation:
        return self._study(diagnose, undiagnosed, table, SeparationOptions.of(**keywords))

    def _study(
        self,
        work: Callable[[Concept, Any], _Result],
        abandon: Callable[[Concept, Any, str], _Result],
        concept: Concept,
        options: Any,
        factor: float = 1,
        best: Best | None = None,
    ) -> _Result:
        """The work may take its time limit `factor` times over."""
        if is_quick(concept, LEAST_DEGREE) or not CAN_FORK:
            return work(concept, options)
        limits = Limits(
            longest_run(factor * options.time_limit), options.memory_limit or default_memory_limit()
        )
        job = _with_threads, allowed_threads(usable_cores()), work, concept, options
        try:
            result: _Result = self.start(*job, limits=limits, best=best or Best())()
        except LimitError as limit:
            return abandon(concept, options, str(limit))
        return result


def _with_threads(threads: int, work: Callable[..., _Result], *arguments: object) -> _Result:
    with blas_threads(threads):
        return work(*arguments)


def _explain_followed(concept: Concept, options: ExplainOptions) -> Explanation:
    """Its reports set no time, since the structure is still to be found after a search that overruns."""
    if Parent.connection is None:
        return explain_one(concept, options)
    return explain_one(concept, options, lambda answer, _: Parent.report(Report(answer, math.inf, "")))
