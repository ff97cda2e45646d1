"""Reports that go on unasked from "inseparable" to the majority rule, with one search for each concept."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from itertools import groupby

from oracle.answer.question import Conflicts, Minimise, Options
from oracle.batch.lines import Lines
from oracle.batch.pipeline import run_batch
from oracle.batch.pool import Pool
from oracle.batch.task import Item
from oracle.check.majority import leaves_nothing, listed_set_aside
from oracle.concept.kinds import Concept, Unreadable
from oracle.errors import LimitError
from oracle.report.terminal.answer import Reports


def followed_up(
    items: Iterable[Item], options: Options, reports: Reports, pool: Pool
) -> Generator[Lines, None, None]:
    """`run_batch`, under the majority rule wherever that has something to add."""
    following = False

    def follows(item: Item) -> bool:
        """A concept with no conflict has one answer under both rules. It stays in the batch that is running."""
        nonlocal following
        if not isinstance(item, Unreadable) and (needed := _needs_majority(item, options)) is not None:
            following = needed
        return following

    for follow, run in groupby(items, follows):
        asked = options.with_conflicts(Conflicts.MAJORITY) if follow else options
        with closing(run_batch(run, asked, replace(reports, follow_up=follow), pool)) as chunks:
            yield from chunks


def _needs_majority(concept: Concept, options: Options) -> bool | None:
    """None if there is no conflict. False where the rule might end in an error, which nobody asked for."""
    if options.question.minimise is Minimise.ERRORS:
        return False
    try:
        set_aside = listed_set_aside(concept, options.budget())
    except (LimitError, MemoryError):
        return False
    if set_aside is None or (options.question.minimise is not None and leaves_nothing(concept, set_aside)):
        return False
    return True if set_aside else None
