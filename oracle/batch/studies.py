"""Runs a study for the command line, in a worker that is stopped if it passes the limits."""

import time
from dataclasses import replace
from typing import Any

from oracle.answers.question import LEAST_DEGREE
from oracle.base.errors import LimitError
from oracle.base.limits import default_memory_limit
from oracle.base.machine import usable_cores
from oracle.batch.following import Best, held_to, is_quick, stopped, time_to_start
from oracle.batch.local import CAN_FORK, LocalPool
from oracle.batch.workers.pool import Limits
from oracle.batch.workers.tuning import allowed_threads, blas_threads
from oracle.concepts.kinds import Concept
from oracle.studies.contract import Options, Result, Study
from oracle.studies.table import study_named


class LocalStudies(LocalPool):
    """One worker, which may use so many `cores`; all of them by default."""

    def __init__(self, cores: int | None = None) -> None:
        super().__init__(1)
        self._threads = allowed_threads(cores or usable_cores())

    def run_study(self, study: Study[Options, Result], concept: Concept, options: Options) -> Result:
        """Return the study's result, which is undecided if the worker had to be stopped."""
        reading = self.time_of_reading()
        if is_quick(concept, LEAST_DEGREE) or not CAN_FORK:
            result = study.run(concept, options)
            self.time_of_reading()  # that work is no part of the next concept's reading
            return result
        limits = Limits(resident=options.memory_limit or default_memory_limit())
        job = (_in_worker, study.function.__name__, self._threads, concept, options, time.monotonic(), reading)
        best = Best()
        try:
            result = self.start(*job, limits=limits, best=best)()
        except LimitError as limit:
            blank: Any = study.undecided(concept, options, str(limit))
            result = replace(blank, answer=stopped(best.answer, str(limit))) if best.answer else blank
        return result


def _in_worker(name: str, threads: int, concept: Concept, options: Any, since: float, reading: float) -> Any:
    study = study_named(name)
    spent = reading + time_to_start(since, options.time_limit)
    with held_to(options.time_limit, spent) as listener, blas_threads(threads):
        if study.run_followed is None or listener is None:
            return study.run(concept, options)
        return study.run_followed(concept, options, listener)
