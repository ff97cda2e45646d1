"""Apply the majority rule to a concept with conflicts, for a full report made without `--conflicts`.

Such a concept still counts as inseparable. Its conflicts need no search, so it is solved only once.
"""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from itertools import groupby

from oracle.answers.question import Conflicts, Minimise, Options
from oracle.base.errors import LimitError
from oracle.batch.pipeline import run_batch
from oracle.batch.pool import Pool
from oracle.check.majority import leaves_nothing, listed_set_aside
from oracle.concepts.kinds import Concept, Unreadable
from oracle.report.lines import Item, Lines
from oracle.report.terminal.answer import Reports


def followed_up(
    items: Iterable[Item], options: Options, reports: Reports, pool: Pool
) -> Generator[Lines, None, None]:
    """`run_batch`, under the majority rule wherever that has something to add."""
    current = Conflicts.REFUSE

    def rule_for(item: Item) -> Conflicts:
        """Each change of rule starts a new batch, so an item for which either will do keeps the current one."""
        nonlocal current
        if not isinstance(item, Unreadable):
            current = _rule_needed(item, options) or current
        return current

    for rule, run in groupby(items, rule_for):
        render = replace(reports, follow_up=rule is Conflicts.MAJORITY)
        with closing(run_batch(run, options.with_conflicts(rule), render, pool)) as chunks:
            yield from chunks


def _rule_needed(concept: Concept, options: Options) -> Conflicts | None:
    """None if there is no conflict. The majority rule was not asked for, so it is avoided where it may fail."""
    if options.question.minimise is Minimise.ERRORS:
        return Conflicts.REFUSE
    try:
        set_aside = listed_set_aside(concept, options.budget())
    except (LimitError, MemoryError):
        return Conflicts.REFUSE
    if set_aside is None or (options.question.minimise is not None and leaves_nothing(concept, set_aside)):
        return Conflicts.REFUSE
    return Conflicts.MAJORITY if set_aside else None
