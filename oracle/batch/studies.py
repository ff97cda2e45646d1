"""`explain`, `learn`, `teach` and `separation` for the command line, in a worker that is held to the limits."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, Unpack

from oracle.answers.question import LEAST_DEGREE
from oracle.base.errors import LimitError
from oracle.base.limits import default_memory_limit
from oracle.base.machine import usable_cores
from oracle.batch.following import Best, is_quick, longest_run, stopped
from oracle.batch.local import CAN_FORK, LocalPool
from oracle.batch.workers.pool import Limits
from oracle.batch.workers.protocol import Parent, Report
from oracle.batch.workers.tuning import allowed_threads, blas_threads
from oracle.concepts.kinds import Concept
from oracle.studies.explain.explain import explain_one, overrun, unexplained
from oracle.studies.explain.result import ExplainKeywords, ExplainOptions, Explanation, explain_options
from oracle.studies.learn.learn import learn_one, unlearned
from oracle.studies.learn.result import Learning, LearnKeywords, LearnOptions
from oracle.studies.separation.diagnose import diagnose, undiagnosed
from oracle.studies.separation.result import Separation, SeparationKeywords, SeparationOptions
from oracle.studies.teach.result import Teaching, TeachKeywords, TeachOptions
from oracle.studies.teach.teach import teach_one, untaught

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
